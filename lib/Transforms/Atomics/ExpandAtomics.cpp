//===- ExpandAtomics.cpp - LLVM atomics that SPIR-V lacks -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Leaves only atomics on 32-bit and 64-bit integers, with the operations that
// SPIR-V has. Floats and pointers are loaded, stored and exchanged as integers:
//
//   %old = atomicrmw uinc_wrap ptr %p, i32 %limit monotonic
//   %v = load atomic float, ptr %p acquire
//
// become a compare-exchange loop, and a load of i32.
//
// `atomicrmw fadd` means what it does on NVIDIA's GPUs, where llc makes it
// `atom.add.f32`: it flushes subnormals in global memory.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/AtomicBuilder.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool needsExpansion(const Instruction &I) {
  if (!I.isAtomic() || isa<FenceInst>(I))
    return false;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return !AtomicBuilder::isNative(accessedType(I)) ||
         (Update && !AtomicBuilder::isNative(Update->getOperation()));
}

static AtomicOrdering orderOf(const Instruction &I) {
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getMergedOrdering();
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getOrdering();
  AtomicOrdering Order = isa<LoadInst>(I) ? cast<LoadInst>(I).getOrdering()
                                          : cast<StoreInst>(I).getOrdering();
  return getMergedAtomicOrdering(Order, AtomicOrdering::Monotonic);
}

static Value *updateFloat(IRBuilderBase &B, AtomicBuilder &Atomic,
                          AtomicRMWInst &I, const LoweringOptions &Options) {
  Value *Operand = I.getValOperand();
  ptx::Type T = I.getType()->isFloatTy() ? ptx::Type::F32 : ptx::Type::F64;
  switch (I.getOperation()) {
  case AtomicRMWInst::FMin:
    return Atomic.updateWith({ptx::Opcode::Min, {T}}, Operand);
  case AtomicRMWInst::FMax:
    return Atomic.updateWith({ptx::Opcode::Max, {T}}, Operand);
  case AtomicRMWInst::FSub:
    return Atomic.addFloat(B.CreateFNeg(Operand), /*KeepsSubnormals=*/true,
                           Options);
  case AtomicRMWInst::FAdd:
    return Atomic.addFloat(Operand, /*KeepsSubnormals=*/false, Options);
  default:
    // What later releases of LLVM added, such as `fmaximum`.
    return Atomic.updateInLoop(I.getOperation(), Operand);
  }
}

static void expand(Instruction &I, const LoweringOptions &Options) {
  Type *Ty = accessedType(I);
  uint64_t Width = I.getDataLayout().getTypeSizeInBits(Ty);
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool IsArithmetic = Update && Update->isFloatingPointOperation();
  if (Width > 128 || (IsArithmetic && !Ty->isFloatTy() && !Ty->isDoubleTy()))
    return refuseAndErase(I,
                          "an atomic operation on this type is not supported");

  IRBuilder<> B(&I);
  Type *Bits = B.getIntNTy(Width);
  auto Operand = [&](unsigned Index) {
    return B.CreateBitOrPointerCast(I.getOperand(Index), Bits);
  };
  AtomicBuilder Atomic(B, addressOf(I), orderOf(I), scopeOf(I));
  if (isa<StoreInst>(I)) {
    Atomic.store(Operand(0));
  } else if (isa<AtomicCmpXchgInst>(I)) {
    Value *Expected = Operand(1);
    Value *Old = Atomic.compareExchange(Expected, Operand(2));
    I.replaceAllUsesWith(createStruct(
        B, I.getType(),
        {B.CreateBitOrPointerCast(Old, Ty), B.CreateICmpEQ(Old, Expected)}));
  } else {
    Value *Old = IsArithmetic ? updateFloat(B, Atomic, *Update, Options)
                 : Update
                     ? Atomic.updateInteger(Update->getOperation(), Operand(1))
                     : Atomic.load(Bits);
    I.replaceAllUsesWith(B.CreateBitOrPointerCast(Old, Ty));
  }
  I.eraseFromParent();
}

bool ExpandAtomicsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Instruction *> Atomics =
      RareInstructions::of(M, AM).select(needsExpansion);
  // Splitting a block moves what follows, so this order moves the least.
  for (Instruction *I : reverse(Atomics))
    expand(*I, Options);
  return !Atomics.empty();
}
