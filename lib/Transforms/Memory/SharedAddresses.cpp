//===- SharedAddresses.cpp - Shared addresses as offsets ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SharedAddresses.h"
#include "LowHalves.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

namespace {
/// Rewrites one function in terms of the start of its block.
class OffsetRewriter {
public:
  OffsetRewriter(Function &F, Value &Base)
      : F(F), Base(Base), B(F.getContext()), Low(F, Base) {}
  void run(ArrayRef<Instruction *> Users);

private:
  Value *pointerAt(Value *Address);
  Value *offsetOf(Value *Pointer, Type *Ty);

  Function &F;
  Value &Base;
  InstructionBuilder B;
  LowHalves Low;
  DenseMap<Value *, Value *> Pointers;
};
} // namespace

bool ptx2spv::isShared(const Value *V) {
  return V->getType()->isPointerTy() &&
         V->getType()->getPointerAddressSpace() == nvvm::Shared;
}

static bool holdsSharedPointer(const Type *Ty) {
  return Ty->isPointerTy() ? Ty->getPointerAddressSpace() == nvvm::Shared
                           : any_of(Ty->subtypes(), holdsSharedPointer);
}

bool ptx2spv::exposeStoredSharedPointers(const RareInstructions &All) {
  SmallVector<Instruction *> Accesses = All.select([](Instruction &I) {
    return isa<LoadInst, StoreInst>(I) &&
           getLoadStoreType(&I)->isAggregateType() &&
           holdsSharedPointer(getLoadStoreType(&I));
  });
  for (Instruction *Access : Accesses)
    splitAccess(*Access, holdsSharedPointer);
  return !Accesses.empty();
}

bool ptx2spv::convertsSharedAddress(const Instruction &I) {
  return (isa<IntToPtrInst, LoadInst>(I) && isShared(&I)) ||
         (isa<PtrToIntInst, StoreInst>(I) && isShared(I.getOperand(0)));
}

Value *OffsetRewriter::pointerAt(Value *Address) {
  // Only 32 bits count. As an index they are signed, so a register may wrap
  // below zero when a displacement brings it back.
  Value *Offset = Low.of(Address);
  if (match(Offset, m_Zero()))
    return &Base;
  Value *&Pointer = Pointers[Offset];
  if (!Pointer) {
    moveAfterDefinition(B, isa<Instruction>(Offset) ? *Offset : Base, F);
    Pointer = B.CreatePtrAdd(&Base, Offset);
  }
  return Pointer;
}

Value *OffsetRewriter::offsetOf(Value *Pointer, Type *Ty) {
  IRBuilder<> Folding(&*B.GetInsertPoint());
  Value *Offset = nullptr;
  auto Add = [&](Value *Term) {
    Term = Folding.CreateSExtOrTrunc(Term, Ty);
    Offset = Offset ? Folding.CreateAdd(Term, Offset) : Term;
  };
  // A long chain is cheaper as a difference, and unreachable code may loop.
  for (unsigned Step = 0; Step != 4 && Pointer != &Base; ++Step) {
    auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
    if (!GEP)
      break;
    Add(emitGEPOffset(&Folding, F.getDataLayout(), GEP,
                      /*NoAssumptions=*/true));
    Pointer = GEP->getPointerOperand();
  }
  if (Pointer != &Base) {
    Value *Address = B.CreatePtrToInt(Pointer, B.getInt64Ty());
    Add(B.CreateSub(Address, B.CreatePtrToInt(&Base, B.getInt64Ty())));
  }
  return Offset ? Offset : Constant::getNullValue(Ty);
}

void OffsetRewriter::run(ArrayRef<Instruction *> Users) {
  // In memory, too, an address is an offset.
  Type *Stored = F.getDataLayout().getIntPtrType(Base.getType());
  for (Instruction *I : Users) {
    if (isa<IntToPtrInst>(I) && isShared(I)) {
      I->replaceAllUsesWith(pointerAt(I->getOperand(0)));
    } else if (isa<LoadInst>(I) && isShared(I)) {
      B.SetInsertPoint(I);
      Instruction *Load = B.Insert(I->clone());
      Load->mutateType(Stored);
      Load->dropUnknownNonDebugMetadata();
      // All of its bits count here, so that null comes back as null.
      I->replaceAllUsesWith(B.CreatePtrAdd(&Base, Load));
      cast<LoadInst>(I)->setVolatile(false);
    }
  }
  for (Instruction *I : Users) {
    if (!isa<PtrToIntInst, StoreInst>(I) || !isShared(I->getOperand(0)))
      continue;
    B.SetInsertPoint(I);
    if (isa<StoreInst>(I))
      I->setOperand(0, offsetOf(I->getOperand(0), Stored));
    else if (!I->use_empty())
      I->replaceAllUsesWith(offsetOf(I->getOperand(0), I->getType()));
  }
}

void ptx2spv::rewriteSharedAddresses(Function &F, Value &Base,
                                     ArrayRef<Instruction *> Conversions) {
  OffsetRewriter(F, Base).run(Conversions);
}
