//===- ControlFlow.cpp - Blocks in the shape that SPIR-V wants ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A block must come after those that dominate it, variables come first in a
// function, and a phi names each predecessor once, where LLVM's names each
// edge:
//
//   switch %x, [1, %b] [2, %b]            switch %x, [1, %edge] [2, %edge]
//   b: phi [%v, %a], [%v, %a]       ->    edge: br %b
//                                         b: phi [%v, %edge]
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

static void mergeParallelEdges(BasicBlock &From) {
  Instruction *Branch = From.getTerminator();
  auto *Fork = dyn_cast<BranchInst>(Branch);
  if (Fork ? Fork->isUnconditional() ||
                 Fork->getSuccessor(0) != Fork->getSuccessor(1)
           : !isa<SwitchInst>(Branch))
    return;
  SmallMapVector<BasicBlock *, SmallVector<unsigned, 1>, 2> Edges;
  for (auto [Index, To] : enumerate(successors(Branch)))
    Edges[To].push_back(Index);
  for (auto &[To, Indices] : Edges) {
    if (Indices.size() == 1 || To->phis().empty())
      continue;
    auto *Edge =
        BasicBlock::Create(From.getContext(), "", From.getParent(), To);
    BranchInst::Create(To, Edge)->setDebugLoc(Branch->getDebugLoc());
    for (unsigned Index : Indices)
      Branch->setSuccessor(Index, Edge);
    for (PHINode &Phi : To->phis()) {
      Phi.addIncoming(Phi.getIncomingValueForBlock(&From), Edge);
      Phi.removeIncomingValueIf(
          [&](unsigned I) { return Phi.getIncomingBlock(I) == &From; });
    }
  }
}

static void widenBooleanSwitch(SwitchInst &Switch) {
  IRBuilder<> B(&Switch);
  Switch.setCondition(B.CreateZExt(Switch.getCondition(), B.getInt32Ty()));
  for (auto Case : Switch.cases())
    Case.setValue(B.getInt32(Case.getCaseValue()->getZExtValue()));
}

static void hoistVariable(AllocaInst &Slot, BasicBlock::iterator Top) {
  if (Slot.isArrayAllocation()) {
    uint64_t Count = cast<ConstantInt>(Slot.getArraySize())->getLimitedValue();
    Slot.setAllocatedType(
        ArrayType::get(Slot.getAllocatedType(), std::max<uint64_t>(Count, 1)));
    Slot.setOperand(0,
                    ConstantInt::get(Type::getInt32Ty(Slot.getContext()), 1));
  }
  Slot.moveBefore(*Slot.getFunction()->begin(), Top);
}

static void reshape(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : instructions(F)) {
    if (auto *Slot = dyn_cast<AllocaInst>(&I)) {
      if (isa<ConstantInt>(Slot->getArraySize()))
        Variables.push_back(Slot);
    } else if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
      if (Switch->getCondition()->getType()->isIntegerTy(1))
        widenBooleanSwitch(*Switch);
    }
  }
  for (AllocaInst *Slot : reverse(Variables))
    hoistVariable(*Slot, F.getEntryBlock().begin());
  for (BasicBlock &Block : F)
    mergeParallelEdges(Block);

  BasicBlock *Last = nullptr;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (Last)
      Block->moveAfter(Last);
    Last = Block;
  }
  if (Last != &F.back())
    EliminateUnreachableBlocks(F);
}

bool ControlFlowPass::lower(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (!F.isDeclaration())
      reshape(F);
  return true;
}
