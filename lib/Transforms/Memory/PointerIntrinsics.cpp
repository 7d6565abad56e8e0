//===- PointerIntrinsics.cpp - Intrinsics that look at addresses ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V has no `ptrmask`, and no move between ranges that overlap. What they
// become compares addresses, which the passes that follow have to see.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
using namespace ptx2spv;

static Value *expandMove(IRBuilderBase &B, MemMoveInst &Move) {
  if (Move.getDestAddressSpace() == Move.getSourceAddressSpace())
    return expandMemMoveAsLoop(&Move, TargetTransformInfo(Move.getDataLayout()))
               ? &Move
               : nullptr;
  Type *Generic = B.getPtrTy(nvvm::Generic);
  Value *Dest = B.CreateAddrSpaceCast(Move.getRawDest(), Generic);
  Value *Source = B.CreateAddrSpaceCast(Move.getRawSource(), Generic);
  return B.CreateMemMove(Dest, Move.getDestAlign(), Source,
                         Move.getSourceAlign(), Move.getLength(),
                         Move.isVolatile());
}

static Value *expandMask(IRBuilderBase &B, Value *Pointer, Value *Mask) {
  Value *Address = B.CreatePtrToInt(Pointer, Mask->getType());
  return B.CreatePtrAdd(Pointer,
                        B.CreateSub(B.CreateAnd(Address, Mask), Address));
}

bool PointerIntrinsicsPass::lower(Module &M, ModuleAnalysisManager &) {
  return expandIntrinsics(M, [](IRBuilderBase &B, IntrinsicInst &Call) {
    if (Call.getIntrinsicID() == Intrinsic::ptrmask)
      return expandMask(B, Call.getArgOperand(0), Call.getArgOperand(1));
    auto *Move = dyn_cast<MemMoveInst>(&Call);
    return Move ? expandMove(B, *Move) : nullptr;
  });
}
