//===- LocalAddresses.cpp - Local addresses as numbers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each pointer that leads to a `ptrtoint` becomes `inttoptr` of a number, which
// is made from `ptrtoint` of its operands. When all are done the casts cancel:
//
//   %q = getelementptr i8, %p, 4    ->    %q = inttoptr (add (ptrtoint %p), 4)
//
// That needs no order among the pointers, so loops are no harder.
//
//===----------------------------------------------------------------------===//

#include "LocalAddresses.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/Windows.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

bool ptx2spv::isLocalPointer(const Type *Ty) {
  return Ty->isPointerTy() && isLocalSpace(Ty->getPointerAddressSpace());
}

static bool holdsLocalPointer(const Type *Ty) {
  return isLocalPointer(Ty) || any_of(Ty->subtypes(), holdsLocalPointer);
}

static bool seesLocalPointer(const Instruction &I) {
  if (isa<LoadInst>(I))
    return holdsLocalPointer(I.getType());
  return isa<PtrToIntInst, StoreInst, ICmpInst>(I) &&
         holdsLocalPointer(I.getOperand(0)->getType());
}

static Value *convert(IRBuilderBase &B, Value *V, Type *To) {
  return B.CreateBitOrPointerCast(V, To);
}

/// Gives \p Parameter's bytes a home in an object, which can then be placed.
static AllocaInst *copyToObject(Argument &Parameter) {
  Function &F = *Parameter.getParent();
  Type *Ty = Parameter.getParamByValType();
  Align Alignment = F.getDataLayout().getValueOrABITypeAlignment(
      Parameter.getParamAlign(), Ty);
  auto *Copy =
      new AllocaInst(Ty, Parameter.getType()->getPointerAddressSpace(), nullptr,
                     Alignment, "", F.getEntryBlock().begin());
  Parameter.replaceAllUsesWith(Copy);
  IRBuilder<> B(&startOf(F));
  B.CreateMemCpy(Copy, Alignment, &Parameter, Alignment,
                 F.getDataLayout().getTypeAllocSize(Ty));
  return Copy;
}

namespace {
class Numbering {
public:
  using Placer = function_ref<uint64_t(AllocaInst &)>;
  Numbering(Function &F, Placer Place)
      : F(&F), Place(Place), B(F.getContext()), Number(B.getInt64Ty()) {}
  Function &run(ArrayRef<Instruction *> Seeing);

private:
  Value *numberOf(Value *Pointer);
  void useNumbers(Instruction &I);
  Value *computeNumber(Instruction &Pointer);
  void number(Value *Pointer);
  void numberParameters();
  void cancelCasts();

  Function *F;
  Placer Place;
  InstructionBuilder B;
  Type *Number;
  SmallVector<PtrToIntInst *> Casts;
  SmallPtrSet<Argument *, 4> SeenParameters;
};
} // namespace

Value *Numbering::numberOf(Value *Pointer) {
  IRBuilderBase::InsertPointGuard Guard(B);
  moveAfterDefinition(B, *Pointer, *F);
  return Casts.emplace_back(B.Insert(new PtrToIntInst(Pointer, Number)));
}

void Numbering::useNumbers(Instruction &I) {
  if (!isLocalPointer((isa<LoadInst>(I) ? &I : I.getOperand(0))->getType()))
    return refuse(I, "a local address in an aggregate or a vector is not "
                     "supported here");
  if (auto *Cast = dyn_cast<PtrToIntInst>(&I)) {
    Casts.push_back(Cast);
  } else if (isa<LoadInst>(I)) {
    moveAfterDefinition(B, I, *F);
    auto *Pointer =
        B.Insert(new IntToPtrInst(PoisonValue::get(Number), I.getType()));
    I.replaceAllUsesWith(Pointer);
    I.mutateType(Number);
    I.dropUnknownNonDebugMetadata();
    Pointer->setOperand(0, &I);
  } else {
    for (Use &U : drop_end(I.operands(), isa<StoreInst>(I)))
      U = numberOf(U);
  }
}

/// Null if \p Pointer comes from somewhere that has no numbers.
Value *Numbering::computeNumber(Instruction &Pointer) {
  B.SetInsertPoint(&Pointer);
  if (auto *Object = dyn_cast<AllocaInst>(&Pointer))
    return isa<ConstantInt>(Object->getArraySize()) ? B.getInt64(Place(*Object))
                                                    : nullptr;
  if (isa<GetElementPtrInst>(Pointer)) {
    IRBuilder<> Folding(&Pointer);
    Value *Offset = emitGEPOffset(&Folding, F->getDataLayout(), &Pointer,
                                  /*NoAssumptions=*/true);
    return B.CreateAdd(numberOf(Pointer.getOperand(0)), Offset);
  }
  if (isa<SelectInst>(Pointer)) {
    Value *IfTrue = numberOf(Pointer.getOperand(1));
    return B.CreateSelect(Pointer.getOperand(0), IfTrue,
                          numberOf(Pointer.getOperand(2)));
  }
  if (auto *Phi = dyn_cast<PHINode>(&Pointer)) {
    PHINode *Twin = B.CreatePHI(Number, Phi->getNumIncomingValues());
    for (auto [Input, From] : zip(Phi->incoming_values(), Phi->blocks()))
      Twin->addIncoming(numberOf(Input), From);
    return Twin;
  }
  return isa<FreezeInst, AddrSpaceCastInst>(Pointer)
             ? numberOf(Pointer.getOperand(0))
             : nullptr;
}

/// Replaces \p Pointer with `inttoptr`, or notes that its callers have to.
void Numbering::number(Value *Pointer) {
  if (auto *Parameter = dyn_cast<Argument>(Pointer)) {
    if (Parameter->hasByValAttr())
      number(copyToObject(*Parameter));
    else
      SeenParameters.insert(Parameter);
    return;
  }
  auto *I = dyn_cast<Instruction>(Pointer);
  if (!I || isa<IntToPtrInst>(I))
    return;
  if (Value *Address = computeNumber(*I)) {
    moveAfterDefinition(B, *I, *F);
    I->replaceAllUsesWith(B.CreateIntToPtr(Address, I->getType()));
    I->eraseFromParent();
  }
}

void Numbering::numberParameters() {
  if (SeenParameters.empty() || !hasOnlyKnownCallers(*F, /*Linkable=*/false))
    return;
  SmallVector<Type *> Types;
  for (Argument &Parameter : F->args())
    Types.push_back(SeenParameters.contains(&Parameter) ? Number
                                                        : Parameter.getType());
  F = &convertSignature(*F, FunctionType::get(F->getReturnType(), Types, false),
                        convert);
}

void Numbering::cancelCasts() {
  for (PtrToIntInst *Cast : Casts) {
    Value *Pointer = Cast->getPointerOperand();
    Value *Address = Constant::getNullValue(Number);
    if (auto *Source = dyn_cast<IntToPtrInst>(Pointer))
      Address = Source->getOperand(0);
    else if (!isa<ConstantData>(Pointer))
      refuse(*Cast, "this local address cannot be traced to its variable");
    B.SetInsertPoint(Cast);
    Cast->replaceAllUsesWith(B.CreateZExtOrTrunc(Address, Cast->getType()));
    Cast->eraseFromParent();
  }
}

Function &Numbering::run(ArrayRef<Instruction *> Seeing) {
  for (Instruction &I : instructions(*F)) {
    // Parallel edges must bring one number, and not two casts of it.
    if (isa<IntToPtrInst>(I) && isLocalPointer(I.getType()))
      I.setOperand(
          0, InstructionBuilder(&I).CreateZExtOrTrunc(I.getOperand(0), Number));
  }
  for (Instruction *I : Seeing)
    useNumbers(*I);
  // The list grows as this goes.
  for (size_t Done = 0; Done != Casts.size(); ++Done)
    number(Casts[Done]->getPointerOperand());
  numberParameters();
  cancelCasts();
  removeDeadInstructions(*F);
  return *F;
}

Function &
ptx2spv::numberLocalAddresses(Function &Old,
                              function_ref<uint64_t(AllocaInst &)> Place) {
  Function *F = &Old;
  if (isLocalPointer(F->getReturnType()) &&
      hasOnlyKnownCallers(*F, /*Linkable=*/false))
    F = &convertSignature(*F,
                          FunctionType::get(Type::getInt64Ty(F->getContext()),
                                            F->getFunctionType()->params(),
                                            false),
                          convert);
  // Only there can a pointer be made from itself without a phi.
  EliminateUnreachableBlocks(*F);
  SmallVector<Instruction *> Seeing(make_pointer_range(
      make_filter_range(instructions(*F), seesLocalPointer)));
  return Seeing.empty() ? *F : Numbering(*F, Place).run(Seeing);
}
