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
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

static bool isRoot(GlobalValue &G, bool KeepExports, Unreached What) {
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
  auto Reach = [&](User &U) {
    for (Value *Operand : U.operand_values())
      if (isa_and_nonnull<Constant>(Operand) && !isa<ConstantData>(Operand))
        Live.insert(cast<Constant>(Operand));
  };
  for (GlobalValue &G : M.global_values())
    if (isRoot(G, KeepExports, What))
      Live.insert(&G);
  for (size_t Next = 0; Next != Live.size(); ++Next) {
    Constant *C = Live[Next];
    Reach(*C);
    if (auto *F = dyn_cast<Function>(C))
      for (Instruction &I : instructions(*F))
        Reach(I);
  }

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
static bool movesNothing(Instruction &I) {
  auto *Access = dyn_cast<MemIntrinsic>(&I);
  return Access &&
         PatternMatch::match(Access->getLength(), PatternMatch::m_Zero());
}

static bool eraseDeadInstructions(Function &F) {
  bool Changed = false;
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (movesNothing(I)) {
      I.eraseFromParent();
      Changed = true;
    } else if (I.use_empty() && isInstructionTriviallyDead(&I)) {
      Dead.emplace_back(&I);
    }
  return RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead) || Changed;
}

bool DeadCodePass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    if (!F.isDeclaration()) {
      Changed |= EliminateUnreachableBlocks(F);
      Changed |= eraseDeadInstructions(F);
    }
  return eraseUnreached(M, Options.Linkable, Unreached::Functions) || Changed;
}
