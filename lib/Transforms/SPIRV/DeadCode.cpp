//===- DeadCode.cpp - Erase what nothing reaches --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Khronos translator's cost is per instruction, and code that never runs
// must not be the reason for a refusal.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/References.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

/// SPIR-V forbids a constant size of 0.
static bool movesNothing(User &I) {
  auto *Access = dyn_cast<MemIntrinsic>(&I);
  return Access &&
         PatternMatch::match(Access->getLength(), PatternMatch::m_Zero());
}

bool DeadCodePass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    if (F.isIntrinsic())
      for (User *Call : make_early_inc_range(F.users()))
        if (movesNothing(*Call)) {
          cast<Instruction>(Call)->eraseFromParent();
          Changed = true;
        }
  for (Function &F : M)
    if (!F.isDeclaration()) {
      Changed |= EliminateUnreachableBlocks(F);
      Changed |= removeDeadInstructions(F);
    }
  return eraseUnreached(M, Options.Linkable, Unreached::Functions) || Changed;
}
