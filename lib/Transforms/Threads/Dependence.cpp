//===- Dependence.cpp - What depends on some values -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dependence.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

void Dependence::mark(Value &V) {
  if (Values.insert(&V).second)
    Worklist.push_back(&V);
}

void Dependence::add(Value &Source) {
  mark(Source);
  while (!Worklist.empty()) {
    Value *V = Worklist.pop_back_val();
    if (auto *I = dyn_cast<Instruction>(V); I && I->isTerminator())
      markBranch(*I->getParent());
    for (Use &U : V->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (covers(*User->getParent()) && passes(U))
        mark(*User);
    }
  }
}

/// A phi tells which way a branch went, unless every way gives one value.
void Dependence::markJoin(BasicBlock &From, BasicBlock &To) {
  for (PHINode &Phi : To.phis()) {
    if (contains(&Phi))
      continue;
    const Value *Incoming = Phi.getIncomingValueForBlock(&From);
    if (Joined.try_emplace(&Phi, Incoming).first->second != Incoming)
      mark(Phi);
  }
}

/// A branch controls the post-dominators of its successors, up to its own.
void Dependence::markBranch(BasicBlock &BB) {
  const DomTreeNode *Join = PostDominators.getNode(&BB)->getIDom();
  for (BasicBlock *Successor : successors(&BB)) {
    if (covers(*Successor))
      markJoin(BB, *Successor);
    const DomTreeNode *Node = PostDominators.getNode(Successor);
    while (Node->getLevel() > Join->getLevel() && covers(*Node->getBlock())) {
      auto [Entry, IsNew] = MarkedUpTo.try_emplace(Node->getBlock(), Join);
      if (IsNew) {
        for (Instruction &I : *Node->getBlock())
          mark(I);
        Node = Node->getIDom();
        continue;
      }
      Node = Entry->second;
      if (Node->getLevel() > Join->getLevel())
        Entry->second = Join;
    }
  }
}
