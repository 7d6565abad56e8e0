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

#include "Legalize.h"
#include "Passes.h"
#include "ptx2spv/Layout/Marks.h"
#include "ptx2spv/Transforms/DeadInstructions.h"
#include "ptx2spv/Transforms/References.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

static bool isRoot(GlobalValue &G, bool KeepExports, Unreached What) {
  if (auto *Object = dyn_cast<GlobalObject>(&G);
      Object && layout::isPinned(*Object))
    return true;
  if (G.isDeclaration())
    return false;
  if (auto *F = dyn_cast<Function>(&G))
    return isKernel(*F) || (KeepExports && !F->hasLocalLinkage());
  auto *Variable = dyn_cast<GlobalVariable>(&G);
  return !Variable || What == Unreached::Functions ||
         Variable->isExternallyInitialized() || !G.isDiscardableIfUnused();
}

bool ptx2spv::eraseUnreached(Module &M, bool KeepExports, Unreached What) {
  SetVector<Constant *> Live;
  for (GlobalValue &G : M.global_values())
    if (isRoot(G, KeepExports, What))
      Live.insert(&G);
  References(M).addReached(Live);

  SmallVector<GlobalObject *> Dead;
  for (GlobalObject &G : concat<GlobalObject>(M.functions(), M.globals())) {
    if (Live.contains(&G))
      continue;
    if (auto *F = dyn_cast<Function>(&G))
      F->dropAllReferences();
    else
      cast<GlobalVariable>(G).setInitializer(nullptr);
    Dead.push_back(&G);
  }
  for (GlobalObject *G : Dead) {
    G->removeDeadConstantUsers();
    G->eraseFromParent();
  }
  return !Dead.empty();
}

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
