//===- MemoryIntrinsics.cpp - Copies, moves and fills ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A copy becomes OpCopyMemorySized, and so does a short fill with zeros. SPIR-V
// has nothing for other fills, or for a move between ranges that overlap: those
// become loops.
//
//===----------------------------------------------------------------------===//

#include "Legalize.h"
#include "Passes.h"
#include "ptx2spv/Transforms/Builtins.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// The translator copies zeros from a constant array of the same size, and
/// devices have little constant memory.
static constexpr uint64_t MaxCopiedZeros = 256;

static Value *createCopy(IRBuilderBase &B, MemTransferInst &Old) {
  // The translator needs both alignments.
  return B.CreateMemCpy(Old.getRawDest(), Old.getDestAlign().valueOrOne(),
                        Old.getRawSource(), Old.getSourceAlign().valueOrOne(),
                        Old.getLength(), Old.isVolatile());
}

static Value *expandMove(IRBuilderBase &B, MemMoveInst &Move) {
  unsigned To = Move.getDestAddressSpace(), From = Move.getSourceAddressSpace();
  if (To == From)
    return expandMemMoveAsLoop(&Move, TargetTransformInfo(Move.getDataLayout()))
               ? &Move
               : nullptr;
  if ((To != spirv::Generic && From != spirv::Generic) ||
      From == spirv::Constant)
    return createCopy(B, Move);
  Type *Generic = B.getPtrTy(spirv::Generic);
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

static Value *expandMemoryIntrinsic(IRBuilderBase &B, IntrinsicInst &Call) {
  if (Call.getIntrinsicID() == Intrinsic::ptrmask)
    return expandMask(B, Call.getArgOperand(0), Call.getArgOperand(1));
  auto *Access = dyn_cast<MemIntrinsic>(&Call);
  if (!Access)
    return nullptr;
  if (auto *Move = dyn_cast<MemMoveInst>(Access))
    return expandMove(B, *Move);
  if (auto *Copy = dyn_cast<MemCpyInst>(Access))
    return isa<MemCpyInlineInst>(Copy) || !Copy->getDestAlign() ||
                   !Copy->getSourceAlign()
               ? createCopy(B, *Copy)
               : nullptr;
  auto *Fill = cast<MemSetInst>(Access);
  auto *Length = dyn_cast<ConstantInt>(Fill->getLength());
  if (!isa<MemSetInlineInst>(Fill) && match(Fill->getValue(), m_Zero()) &&
      Length && Length->getValue().ule(MaxCopiedZeros))
    return nullptr;
  expandMemSetAsLoop(Fill);
  return &Call;
}

bool MemoryIntrinsicsPass::lower(Module &M, ModuleAnalysisManager &) {
  return expandIntrinsics(M, expandMemoryIntrinsic);
}
