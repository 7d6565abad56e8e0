//===- LoopLatches.cpp - One way back to the top of a loop ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Of a loop that has several ways back to its header, Intel's CPU runtime makes
// a nest of loops, in which it may take one thread's value for that of all. So
// those ways first join in one block.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

static bool mergeLatches(const Loop &L) {
  SmallSetVector<BasicBlock *, 2> Latches;
  for (BasicBlock *From : predecessors(L.getHeader()))
    if (L.contains(From))
      Latches.insert(From);
  return Latches.size() > 1 &&
         SplitBlockPredecessors(L.getHeader(), Latches.getArrayRef(), ".latch");
}

bool LoopLatchesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (!Options.Device.has(Quirk::TwoLatches))
    return false;
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    if (F.size() > 1)
      for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
        Changed |= mergeLatches(*L);
  return Changed;
}
