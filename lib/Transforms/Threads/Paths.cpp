//===- Paths.cpp - Where threads that part come together ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Paths.h"
#include "llvm/IR/CFG.h"
#include <map>

using namespace llvm;
using namespace ptx2spv;

BlockSet ptx2spv::blocksBetween(BasicBlock *Start, const BasicBlock *End) {
  BlockSet Blocks;
  Blocks.insert(Start);
  for (size_t Next = 0; Next != Blocks.size(); ++Next)
    for (BasicBlock *To : successors(Blocks[Next]))
      if (To != End)
        Blocks.insert(To);
  return Blocks;
}

void ptx2spv::addBlocksLeadingTo(BlockSet &Found,
                                 function_ref<bool(BasicBlock *)> Stops) {
  for (size_t Next = 0; Next != Found.size(); ++Next)
    for (BasicBlock *From : predecessors(Found[Next]))
      if (!Stops || !Stops(From))
        Found.insert(From);
}

Paths::Paths(const BlockOrder &Order, ArrayRef<Meeting> Goals,
             ArrayRef<Meeting> Obstacles)
    : Order(Order) {
  DenseMap<const BasicBlock *, Instruction *> FirstObstacle;
  for (const Meeting &M : Obstacles) {
    FirstObstacle.try_emplace(M.Call->getParent(), M.Call);
    Ends.insert(M.Call->getParent());
  }
  for (const Meeting &M : Goals) {
    Instruction *Obstacle = FirstObstacle.lookup(M.Call->getParent());
    if (!Obstacle || M.Call->comesBefore(Obstacle))
      Starts.insert(M.Call->getParent());
  }
  addBlocksLeadingTo(Starts, [&](BasicBlock *BB) { return Ends.contains(BB); });
}

namespace {
/// Threads that wait at a block, or for the next turn of the loop that it
/// heads.
struct Group {
  BasicBlock *At;
  bool GoesRound;
  /// Groups that have come the same way have the same label.
  unsigned Label;
};
} // namespace

Parting Paths::follow(BasicBlock &Fork) const {
  Parting Result;
  // The earliest group goes first. The next turn of a loop comes after its last
  // block, and after the next turns of the loops within it.
  std::map<std::pair<unsigned, unsigned>, Group> Waiting;
  unsigned Labels = 0;
  auto Send = [&](BasicBlock *From, BasicBlock *To, unsigned Label) {
    StepsLeft -= StepsLeft != 0;
    const Cycle *Loop = Order.loops().getCycle(To);
    bool GoesRound = Loop && Loop->getHeader() == To && Loop->contains(From);
    if (!startAt(To) || (GoesRound && !Loop->contains(&Fork)))
      return;
    auto Key = GoesRound ? std::pair(Order.end(*Loop), ~Loop->getDepth())
                         : std::pair(Order.position(To), 0U);
    Group &There = Waiting.try_emplace(Key, To, GoesRound, Label).first->second;
    if (There.Label != Label) {
      There.Label = Labels++;
      Result.Joins.push_back(To);
    }
  };

  for (BasicBlock *Side :
       SmallSetVector<BasicBlock *, 2>(succ_begin(&Fork), succ_end(&Fork)))
    Send(&Fork, Side, Labels++);
  while (Waiting.size() > 1 && !hasGivenUp()) {
    Group First = Waiting.extract(Waiting.begin()).mapped();
    if (!First.GoesRound) {
      Result.Apart.insert(First.At);
      if (!Ends.contains(First.At))
        for (BasicBlock *Next : successors(First.At))
          Send(First.At, Next, First.Label);
      continue;
    }
    const Cycle &Loop = *Order.loops().getCycle(First.At);
    Result.Loops.push_back(&Loop);
    for (BasicBlock *BB :
         Order.blocks().slice(Order.position(First.At), Loop.getNumBlocks())) {
      StepsLeft -= StepsLeft != 0;
      Result.Apart.insert(BB);
      for (BasicBlock *Next : successors(BB))
        if (!Loop.contains(Next))
          Send(BB, Next, Labels++);
    }
  }
  return Result;
}
