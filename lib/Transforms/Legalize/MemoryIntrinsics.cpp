//===- MemoryIntrinsics.cpp - Copies, moves and fills ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A copy becomes OpCopyMemorySized, and so does a short fill with zeros. SPIR-V
// has nothing for other fills, which become loops.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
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

static Value *expandMemoryIntrinsic(IRBuilderBase &B, IntrinsicInst &Call) {
  if (auto *Copy = dyn_cast<MemCpyInst>(&Call))
    return Copy->getIntrinsicID() == Intrinsic::memcpy_inline ||
                   !Copy->getDestAlign() || !Copy->getSourceAlign()
               ? createCopy(B, *Copy)
               : nullptr;
  auto *Fill = dyn_cast<MemSetInst>(&Call);
  if (!Fill)
    return nullptr;
  auto *Length = dyn_cast<ConstantInt>(Fill->getLength());
  if (Fill->getIntrinsicID() == Intrinsic::memset &&
      match(Fill->getValue(), m_Zero()) && Length &&
      Length->getValue().ule(MaxCopiedZeros))
    return nullptr;
  expandMemSetAsLoop(Fill);
  return &Call;
}

bool MemoryIntrinsicsPass::lower(Module &M, ModuleAnalysisManager &) {
  return expandIntrinsics(M, expandMemoryIntrinsic);
}
