//===- CacheHints.cpp - Cache operators that are only for speed -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel that has no fence, no volatile access and no polling loop, and reads
// the result of no atomic, cannot know when another block has written anything.
// There `ld.cg` and `st.cg` become plain accesses, which devices vectorise and
// which keep a block together.
//
//===----------------------------------------------------------------------===//

#include "Meeting.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"

using namespace llvm;
using namespace ptx2spv;

static bool mayOrderBlocks(Instruction &I) {
  if (I.isAtomic())
    return isa<FenceInst, StoreInst>(I) || !I.use_empty();
  if (I.isVolatile())
    return !isCacheHint(I);
  std::optional<Meeting> M = Meeting::match(I);
  return M && M->Kind == MeetingKind::Yield;
}

bool CacheHintsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Instruction *> Hints =
      RareInstructions::of(M, AM).select(isCacheHint);
  if (Hints.empty())
    return false;
  FunctionSet Ordering =
      functionsReaching(RareInstructions::of(M, AM).select(mayOrderBlocks));
  for (Instruction *I : Hints) {
    // A called function serves any kernel.
    if (!isKernel(*I->getFunction()) || Ordering.contains(I->getFunction()))
      continue;
    if (auto *Load = dyn_cast<LoadInst>(I))
      Load->setVolatile(false);
    else
      cast<StoreInst>(I)->setVolatile(false);
  }
  return true;
}
