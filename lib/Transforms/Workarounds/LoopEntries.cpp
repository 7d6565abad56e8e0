//===- LoopEntries.cpp - Loops keep their one entry -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop that had several entries has a header that chooses between them. A
// device's optimiser would undo that, by sending each edge straight to where
// the header sends it, and PoCL then crashes. So the header's choice is mixed
// with a zero that no compiler can see is one.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace ptx2spv;

static bool hideEntries(const Loop &L) {
  BasicBlock *Header = L.getHeader();
  Instruction *Fork = Header->getTerminator();
  if (Fork->getNumSuccessors() < 2 || L.isLoopExiting(Header))
    return false;
  auto *Choice = dyn_cast<PHINode>(Fork->getOperand(0));
  if (!Choice || Choice->getParent() != Header)
    return false;
  IRBuilder<> B(Header->getParent()->getEntryBlock().getTerminator());
  Value *Zero = spirv::createOpaqueZero(B, Choice->getType());
  B.SetInsertPoint(Fork);
  Fork->setOperand(0, B.CreateXor(Choice, Zero));
  return true;
}

bool LoopEntriesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (!Options.Device.has(Quirk::SecondEntry))
    return false;
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    if (F.size() > 1)
      for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
        Changed |= hideEntries(*L);
  return Changed;
}
