//===- Frames.cpp - Keeping values across a jump --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Frames.h"

using namespace llvm;
using namespace ptx2spv;

BasicBlock *ptx2spv::blockOf(const Use &U) {
  if (auto *Phi = dyn_cast<PHINode>(U.getUser()))
    return Phi->getIncomingBlock(U);
  return cast<Instruction>(U.getUser())->getParent();
}

void ptx2spv::restoreUses(ArrayRef<Use *> Uses, const Restorer &Restore) {
  SmallDenseMap<BasicBlock *, Value *> Restored;
  for (Use *U : Uses) {
    BasicBlock *Block = blockOf(*U);
    Value *&V = Restored[Block];
    if (!V) {
      IRBuilder<> B(Block, Block->getFirstInsertionPt());
      V = Restore(B);
    }
    U->set(V);
  }
}

void ptx2spv::spillLostValues(
    ArrayRef<BasicBlock *> Blocks, const DominatorTree &Dominators,
    function_ref<Restorer(IRBuilderBase &, Instruction &, ArrayRef<Use *>)>
        Keep) {
  SmallVector<Instruction *> Originals;
  for (BasicBlock *Block : Blocks)
    append_range(Originals, make_pointer_range(*Block));
  for (Instruction *I : Originals) {
    SmallVector<Use *> Lost;
    for (Use &U : I->uses())
      if (!Dominators.dominates(I->getParent(), blockOf(U)))
        Lost.push_back(&U);
    if (Lost.empty())
      continue;
    IRBuilder<> B(&**I->getInsertionPointAfterDef());
    restoreUses(Lost, Keep(B, *I, Lost));
  }
}
