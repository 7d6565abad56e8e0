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
    if (auto *I = dyn_cast<Instruction>(V); I && I->isTerminator()) {
      markParting(*I->getParent());
      for (Deciding.push_back(I->getParent()); !Deciding.empty();)
        markBranch(*Deciding.pop_back_val());
    }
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

void Dependence::markParting(BasicBlock &Fork) {
  if (!Followed) {
    for (BasicBlock *Successor : successors(&Fork))
      if (covers(*Successor))
        markJoin(Fork, *Successor);
    return;
  }
  Parting Found = Followed->follow(Fork);
  for (BasicBlock *Join : Found.Joins)
    for (PHINode &Phi : Join->phis())
      if (!Phi.hasConstantValue())
        mark(Phi);
  for (const Cycle *Loop : Found.Loops)
    if (LeftApart.insert(Loop).second)
      for (BasicBlock *BB : Loop->blocks())
        for (Instruction &I : *BB)
          for (User *U : I.users())
            if (!Loop->contains(cast<Instruction>(U)->getParent()))
              mark(*U);
}

void Dependence::markControlled(BasicBlock &BB) {
  if (!Followed) {
    for (Instruction &I : BB)
      mark(I);
    return;
  }
  Deciding.push_back(&BB);
  // Threads that go round wait for those that are further on in the same turn.
  const Cycle *Loop = Followed->order().loops().getCycle(&BB);
  if (!Loop || Loop->getHeader() != &BB)
    return;
  for (BasicBlock *Within : Loop->blocks())
    if (MarkedUpTo.try_emplace(Within, PostDominators[Within]->getIDom())
            .second)
      Deciding.push_back(Within);
}

/// A branch controls the post-dominators of its successors, up to its own.
void Dependence::markBranch(BasicBlock &BB) {
  const DomTreeNode *Join = PostDominators.getNode(&BB)->getIDom();
  for (BasicBlock *Successor : successors(&BB)) {
    const DomTreeNode *Node = PostDominators.getNode(Successor);
    while (Node->getLevel() > Join->getLevel() && covers(*Node->getBlock())) {
      auto [Entry, IsNew] = MarkedUpTo.try_emplace(Node->getBlock(), Join);
      if (IsNew) {
        markControlled(*Node->getBlock());
        Node = Node->getIDom();
        continue;
      }
      Node = Entry->second;
      if (Node->getLevel() > Join->getLevel())
        Entry->second = Join;
    }
  }
}
