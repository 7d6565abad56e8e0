//===- Reducible.cpp - Loops with one entry -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `goto` into a loop gives it a second entry. Our analyses of threads then
// have no order for its blocks, and devices see too few such loops to compile
// them right. So all the entries go through one new header:
//
//   br %c, %a, %b               br %header
//   a: ...; br %b        ->     header: br (phi [%c], [false, %a], ...), %a, %b
//   b: ...; br %d, %a, %x
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Reducible.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/FixIrreducible.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"

using namespace llvm;
using namespace ptx2spv;

/// A new header has a phi for each entry, with an operand for each edge.
static constexpr size_t MaxSideEntries = 1000;

/// Counts the edges that close a cycle at a block which the cycle can bypass.
static size_t countSideEntries(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backward;
  FindFunctionBackedges(F, Backward);
  return count_if(Backward, [&](auto Edge) {
    auto [From, To] = Edge;
    return !FAM.getResult<DominatorTreeAnalysis>(F).dominates(To, From);
  });
}

bool ptx2spv::makeReducible(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M) {
    size_t Entries = F.size() > 2 ? countSideEntries(F, FAM) : 0;
    if (!Entries)
      continue;
    if (Entries > MaxSideEntries) {
      refuse(F, "the loops of this function are entered from the side in more "
                "than " +
                    Twine(MaxSideEntries) + " places");
      continue;
    }
    EliminateUnreachableBlocks(F);
    FAM.invalidate(F, PreservedAnalyses::none());
    FAM.invalidate(F, LowerSwitchPass().run(F, FAM));
    FixIrreduciblePass().run(F, FAM);
    FAM.invalidate(F, PreservedAnalyses::none());
    Changed = true;
  }
  return Changed;
}
