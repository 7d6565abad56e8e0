//===- CoherentAccesses.cpp - Volatile accesses between blocks ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In PTX a volatile access is a relaxed one. In OpenCL it is a data race, and a
// GPU may serve it from a cache that other blocks never update. So in global
// memory it becomes atomic:
//
//   %v = load volatile <4 x float>, ptr addrspace(1) %p
//
// is four relaxed loads of i32 at device scope. Up to 64 bits stay one access,
// because programs pack a flag and a value into them.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/AtomicBuilder.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// Emits the atomic accesses that make up one volatile access.
class CoherentAccess {
public:
  explicit CoherentAccess(Instruction &I)
      : B(&I), Layout(I.getDataLayout()), Base(getLoadStorePointerOperand(&I)),
        Alignment(getLoadStoreAlignment(&I)) {}

  Value *load(Type *Ty);
  void store(Value *V);

private:
  FixedVectorType *piecesOf(Type *Ty);
  Type *withoutPointers(Type *Ty) const {
    return Ty->isPtrOrPtrVectorTy() ? Layout.getIntPtrType(Ty) : Ty;
  }
  IntegerType *bitsOf(Type *Ty) {
    return B.getIntNTy(Layout.getTypeSizeInBits(Ty));
  }
  AtomicBuilder piece(FixedVectorType *Pieces, unsigned Index);

  IRBuilder<> B;
  const DataLayout &Layout;
  Value *Base;
  Align Alignment;
};
} // namespace

/// Not every device has 64-bit atomics, so a long vector of narrower elements
/// goes in words.
FixedVectorType *CoherentAccess::piecesOf(Type *Ty) {
  uint64_t Size = Layout.getTypeStoreSize(Ty);
  bool InWords = Size > 8 && Layout.getTypeStoreSize(Ty->getScalarType()) < 8;
  uint64_t Piece = std::min<uint64_t>(commonAlignment(Alignment, Size).value(),
                                      InWords ? 4 : 8);
  return FixedVectorType::get(B.getIntNTy(Piece * 8), Size / Piece);
}

AtomicBuilder CoherentAccess::piece(FixedVectorType *Pieces, unsigned Index) {
  uint64_t Offset = Index * Pieces->getScalarSizeInBits() / 8;
  return {B, Offset ? B.CreatePtrAdd(Base, B.getInt64(Offset)) : Base,
          AtomicOrdering::Monotonic, Scope::Device};
}

Value *CoherentAccess::load(Type *Ty) {
  FixedVectorType *Pieces = piecesOf(Ty);
  Value *V = PoisonValue::get(Pieces);
  for (unsigned I : seq(Pieces->getNumElements())) {
    Value *Part = piece(Pieces, I).load(Pieces->getElementType());
    V = Pieces->getNumElements() == 1 ? Part
                                      : B.CreateInsertElement(V, Part, I);
  }
  if (!Layout.typeSizeEqualsStoreSize(Ty))
    V = B.CreateTrunc(B.CreateBitCast(V, bitsOf(Pieces)), bitsOf(Ty));
  return B.CreateBitOrPointerCast(B.CreateBitCast(V, withoutPointers(Ty)), Ty);
}

void CoherentAccess::store(Value *V) {
  Type *Ty = V->getType();
  FixedVectorType *Pieces = piecesOf(Ty);
  V = B.CreateBitOrPointerCast(V, withoutPointers(Ty));
  if (!Layout.typeSizeEqualsStoreSize(Ty))
    V = B.CreateZExt(B.CreateBitCast(V, bitsOf(Ty)), bitsOf(Pieces));
  if (Pieces->getNumElements() == 1)
    return piece(Pieces, 0).store(B.CreateBitCast(V, bitsOf(Pieces)));
  V = B.CreateBitCast(V, Pieces);
  for (unsigned I : seq(Pieces->getNumElements()))
    piece(Pieces, I).store(B.CreateExtractElement(V, I));
}

static bool mayBeGlobal(const Value *V) {
  return V->getType()->isPointerTy() &&
         is_contained({spirv::Global, spirv::Generic},
                      V->getType()->getPointerAddressSpace());
}

static bool isVolatileGlobalAccess(Instruction &I) {
  const Value *Address = getLoadStorePointerOperand(&I);
  return Address && I.isVolatile() && !I.isAtomic() && mayBeGlobal(Address);
}

static bool isVolatileGlobalCopy(Instruction &I) {
  return isa<MemIntrinsic>(I) && I.isVolatile() &&
         any_of(cast<CallInst>(I).args(), mayBeGlobal);
}

static void makeCoherent(Instruction *I) {
  if (auto *Store = dyn_cast<StoreInst>(I))
    CoherentAccess(*I).store(Store->getValueOperand());
  else
    I->replaceAllUsesWith(CoherentAccess(*I).load(I->getType()));
  I->eraseFromParent();
}

/// Turns \p Copy into a loop of volatile accesses.
static void expandAsLoop(Instruction &Copy) {
  TargetTransformInfo Target(Copy.getDataLayout());
  if (auto *Set = dyn_cast<MemSetInst>(&Copy))
    expandMemSetAsLoop(Set);
  else if (auto *Disjoint = dyn_cast<MemCpyInst>(&Copy))
    expandMemCpyAsLoop(Disjoint, Target);
  else if (!expandMemMoveAsLoop(cast<MemMoveInst>(&Copy), Target))
    return refuse(Copy, "a volatile memmove between state spaces is not "
                        "supported");
  Copy.eraseFromParent();
}

bool CoherentAccessesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (Options.Device.CoherentCaches)
    return false;
  SmallVector<Instruction *> Copies =
      RareInstructions::of(M, AM).select(isVolatileGlobalCopy);
  for (Instruction *Copy : Copies)
    expandAsLoop(*Copy);
  if (!Copies.empty())
    AM.invalidate(M, PreservedAnalyses::none());

  SmallVector<Instruction *> Accesses =
      RareInstructions::of(M, AM).select(isVolatileGlobalAccess);
  // Splitting a block moves what follows, so this order moves the least.
  for (Instruction *I : reverse(Accesses)) {
    if (getLoadStoreType(I)->isAggregateType())
      for_each(splitAccess(*I), makeCoherent);
    else
      makeCoherent(I);
  }
  return !Copies.empty() || !Accesses.empty();
}
