//===- Masks.cpp - Keeping a block together with masks --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Wherever a branch decides which threads reach a meeting, the code from that
// branch to where all paths join is a region, and is linearised.
//
//===----------------------------------------------------------------------===//

#include "Masks.h"
#include "Linearize.h"
#include "RacyLoads.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

/// Following each branch to its join could take quadratic time.
static constexpr size_t MinSteps = 1 << 18;
static constexpr size_t StepsForEachBlock = 64;

Masks::Masks(Function &Kernel, const FunctionSet &Varying)
    : Kernel(Kernel), Varying(Varying), Return(unifyReturns(Kernel)),
      Known(std::in_place, Kernel, Varying,
            std::max(MinSteps, StepsForEachBlock * Kernel.size())) {}

std::optional<Obstacle> Masks::findObstacle() {
  if (std::optional<Obstacle> Found = findObstacleToMasks(*Known))
    return Found;
  return findTails(*Known, Return, Tails);
}

/// The connected sets of blocks in which threads may be apart, each with the
/// branches at which they part.
static SmallVector<BlockSet> findParts(Function &Kernel,
                                       const BlockDivergence &Differing,
                                       ArrayRef<BasicBlock *> Tails,
                                       const BasicBlock *Return) {
  BlockSet All;
  for (BasicBlock &BB : make_early_inc_range(Kernel)) {
    if (Differing.controls(&BB))
      All.insert(&BB);
    else if (!All.contains(&BB) && succ_size(&BB) > 1 &&
             Differing.contains(BB.getTerminator()))
      All.insert(BB.splitBasicBlock(BB.getTerminator()));
  }
  // All threads run the tail that is a loop's only way out, but not together.
  for (BasicBlock *Tail : Tails)
    All.set_union(blocksBetween(Tail, Return));

  SmallVector<BlockSet> Parts;
  SmallPtrSet<BasicBlock *, 32> Seen;
  for (BasicBlock *Start : All) {
    if (!Seen.insert(Start).second)
      continue;
    BlockSet &Part = Parts.emplace_back();
    Part.insert(Start);
    auto Add = [&](auto Neighbours) {
      for (BasicBlock *BB : Neighbours)
        if (All.contains(BB) && Seen.insert(BB).second)
          Part.insert(BB);
    };
    for (size_t Next = 0; Next != Part.size(); ++Next) {
      Add(successors(Part[Next]));
      Add(predecessors(Part[Next]));
    }
  }
  return Parts;
}

/// Makes all the edges into \p Part, which the whole block takes together, pass
/// through one block.
static Region enclose(const BlockSet &Part) {
  Function &Kernel = *Part.front()->getParent();
  BasicBlock *Exit = nullptr;
  SmallVector<BasicBlock *, 1> Doors;
  for (BasicBlock *BB : Part) {
    for (BasicBlock *To : successors(BB))
      if (!Part.contains(To))
        Exit = To;
    SmallSetVector<BasicBlock *, 2> Outside;
    for (BasicBlock *From : predecessors(BB))
      if (!Part.contains(From))
        Outside.insert(From);
    if (!Outside.empty())
      Doors.push_back(
          SplitBlockPredecessors(BB, Outside.getArrayRef(), ".door"));
  }

  IRBuilder<> B(BasicBlock::Create(Kernel.getContext(), "masked", &Kernel));
  BasicBlock *Entry = B.GetInsertBlock();
  BasicBlock *Start = BasicBlock::Create(Kernel.getContext(), "", &Kernel);
  PHINode *Way = B.CreatePHI(B.getInt32Ty(), Doors.size());
  B.CreateBr(Start);
  B.SetInsertPoint(Start);
  SwitchInst *Choice = B.CreateSwitch(Way, Doors.front()->getSingleSuccessor());
  for (auto [Index, Door] : enumerate(Doors)) {
    BasicBlock *To = Door->getSingleSuccessor();
    Way->addIncoming(B.getInt32(Index), Door);
    if (Index != 0)
      Choice->addCase(B.getInt32(Index), To);
    To->replacePhiUsesWith(Door, Start);
    Door->getTerminator()->setSuccessor(0, Entry);
  }
  ConstantFoldTerminator(Start, /*DeleteDeadConditions=*/true);
  return {Entry, Exit};
}

void Masks::apply() {
  SmallVector<BasicBlock *> Copies(map_range(Tails, copyTail));
  if (!Copies.empty()) {
    EliminateUnreachableBlocks(Kernel);
    Known.emplace(Kernel, Varying);
  }
  if (agreeOnLoads(Kernel, Known->Block, Known->PostDominators))
    Known.emplace(Kernel, Varying);
  SmallVector<Region> Regions;
  for (const BlockSet &Part : findParts(Kernel, Known->Block, Copies, Return))
    if (any_of(Part, holdsMeeting))
      Regions.push_back(enclose(Part));
  linearize(Kernel, Regions, Copies, Known->Block);
}
