//===- BlockOrder.cpp - The order in which a warp passes blocks -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockOrder.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace ptx2spv;

BlockOrder::BlockOrder(Function &F) {
  Loops.compute(F);
  // For each loop, its own blocks and the headers of its children.
  DenseMap<const Cycle *, SmallVector<BasicBlock *>> Parts;
  auto LoopHeadedBy = [&](BasicBlock *BB) {
    const Cycle *Loop = Loops.getCycle(BB);
    return Loop && Loop->getHeader() == BB ? Loop : nullptr;
  };
  for (BasicBlock *BB : post_order(&F)) {
    const Cycle *Headed = LoopHeadedBy(BB);
    Parts[Headed ? Headed->getParentCycle() : Loops.getCycle(BB)].push_back(BB);
  }

  SmallVector<BasicBlock *> Stack = Parts[nullptr];
  while (!Stack.empty()) {
    BasicBlock *BB = Stack.pop_back_val();
    Positions[BB] = Blocks.size();
    Blocks.push_back(BB);
    if (const Cycle *Loop = LoopHeadedBy(BB))
      append_range(Stack, Parts[Loop]);
  }
}
