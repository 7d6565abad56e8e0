//===- Masks.cpp - Keeping a block together with masks --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Wherever a branch decides which threads reach a meeting, the code from that
// branch to where all paths join is a region, and is linearised.
//
// A barrier, or `bar.warp.sync`, also waits for the threads that leave, so
// others see what those wrote on their way out:
//
//   if (tid >= n) { s[tid] = 0; return; }
//   s[tid] = in[tid];  bar.sync 0;
//
// Such a way out is a tail. It gets blocks of its own, to run before the
// barrier.
//
//===----------------------------------------------------------------------===//

#include "Masks.h"
#include "Linearize.h"
#include "RacyLoads.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

/// Tails may be copied until the kernel has doubled, or has grown by this.
static constexpr size_t SmallGrowth = 1000;

static BasicBlock *unifyReturns(Function &Kernel) {
  BasicBlock *Return =
      BasicBlock::Create(Kernel.getContext(), "return", &Kernel);
  for (BasicBlock &BB : drop_end(Kernel))
    if (Instruction *End = BB.getTerminator(); !End->getNumSuccessors())
      ReplaceInstWithInst(End, BranchInst::Create(Return));
  ReturnInst::Create(Kernel.getContext(), Return);
  if (!pred_empty(Return))
    return Return;
  Return->eraseFromParent();
  return nullptr;
}

/// Makes the edge from \p Fork to the first of \p Blocks lead to a copy of
/// them.
static BasicBlock *copyTail(BasicBlock &Fork, ArrayRef<BasicBlock *> Blocks) {
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Made;
  for (BasicBlock *BB : Blocks)
    Copies[BB] =
        Made.emplace_back(CloneBasicBlock(BB, Copies, "", Fork.getParent()));
  remapInstructionsInBlocks(Made, Copies);

  // The copy is entered by a block that only this edge leads to.
  BasicBlock *Start =
      BasicBlock::Create(Fork.getContext(), "tail", Fork.getParent());
  BranchInst::Create(Made.front(), Start);
  for (auto [Copy, Original] :
       zip(Made.front()->phis(), Blocks.front()->phis()))
    Copy.addIncoming(Original.getIncomingValueForBlock(&Fork), Start);
  for (BasicBlock *Copy : Made) {
    SmallPtrSet<BasicBlock *, 4> Sources(pred_begin(Copy), pred_end(Copy));
    for (PHINode &Phi : Copy->phis())
      Phi.removeIncomingValueIf([&](unsigned I) {
        return !Sources.contains(Phi.getIncomingBlock(I));
      });
  }
  for (PHINode &Phi : Blocks.front()->phis())
    Phi.removeIncomingValueIf(
        [&](unsigned I) { return Phi.getIncomingBlock(I) == &Fork; },
        /*DeletePHIIfEmpty=*/false);
  Fork.getTerminator()->replaceSuccessorWith(Blocks.front(), Start);
  return Start;
}

static bool writes(BasicBlock *BB) {
  return any_of(*BB, [](Instruction &I) {
    return I.mayWriteToMemory() && !isMeeting(I);
  });
}

using Edges = SetVector<std::pair<BasicBlock *, BasicBlock *>>;

/// Adds the edges by which threads may leave for good, while others are on
/// their way to \p Waits.
static void addWaysOut(const BlockOrder &Order, const Dependence &Differing,
                       ArrayRef<Meeting> Waits, Edges &WaysOut) {
  Paths ToWaits(Order, Waits);
  auto IsBound = [&](BasicBlock *BB) { return ToWaits.startAt(BB); };
  SmallPtrSet<const BasicBlock *, 16> Apart;
  for (BasicBlock *Fork : Order.blocks())
    if (Differing.contains(Fork->getTerminator())) {
      Parting Sides = ToWaits.follow(*Fork);
      Apart.insert(Fork);
      Apart.insert(Sides.Apart.begin(), Sides.Apart.end());
    }
  for (BasicBlock *Fork : Order.blocks())
    if (Apart.contains(Fork) && any_of(successors(Fork), IsBound))
      for (BasicBlock *Side : successors(Fork))
        if (!IsBound(Side))
          WaysOut.insert({Fork, Side});
}

static BlockSet blocksLeadingToWrites(Function &Kernel) {
  BlockSet Found;
  for (BasicBlock &BB : Kernel)
    if (writes(&BB))
      Found.insert(&BB);
  for (size_t Next = 0; Next != Found.size(); ++Next)
    Found.insert(pred_begin(Found[Next]), pred_end(Found[Next]));
  return Found;
}

std::optional<Obstacle> Masks::separateTails() {
  BasicBlock *Return = unifyReturns(Kernel);
  Divergence Known(Kernel, Varying);
  SmallVector<Meeting> Waits;
  copy_if(Known.Meetings, std::back_inserter(Waits),
          [](const Meeting &M) { return !M.isWithinWarp(); });
  Edges WaysOut;
  addWaysOut(Known.Order, Known.Block, Waits, WaysOut);
  size_t Barriers = Waits.size();
  copy_if(Known.Meetings, std::back_inserter(Waits), [](const Meeting &M) {
    return M.Kind == MeetingKind::Sync && M.hasMembers();
  });
  if (Waits.size() != Barriers)
    addWaysOut(Known.Order,
               WarpDivergence(Kernel, Known.PostDominators, Varying,
                              Known.Block,
                              /*WholeRows=*/true, &Known.ToMeetings),
               Waits, WaysOut);

  // Nothing is copied until all is known to fit.
  size_t Budget = (2 * Kernel.getInstructionCount()) + SmallGrowth;
  BlockSet Writing = blocksLeadingToWrites(Kernel);
  SmallVector<std::pair<BasicBlock *, BlockSet>> Planned;
  for (auto [Fork, Side] : WaysOut) {
    if (!Writing.contains(Side))
      continue;
    BlockSet Blocks = blocksBetween(Side, Return);
    size_t Size = 0;
    for (BasicBlock *BB : Blocks)
      Size += BB->size();
    if (Known.ToMeetings.startAt(Side) || Size > Budget)
      return Obstacle{Waits.front(),
                      "may wait for threads that have much left to do"};
    Budget -= Size;
    Planned.emplace_back(Fork, std::move(Blocks));
  }
  for (auto &[Fork, Blocks] : Planned)
    Tails.push_back(copyTail(*Fork, Blocks.getArrayRef()));
  EliminateUnreachableBlocks(Kernel);
  return std::nullopt;
}

/// The connected sets of blocks in which threads may be apart, each with the
/// branches at which they part.
static SmallVector<BlockSet> findParts(Function &Kernel,
                                       const BlockDivergence &Differing) {
  BlockSet All;
  for (BasicBlock &BB : make_early_inc_range(Kernel)) {
    if (Differing.controls(&BB))
      All.insert(&BB);
    else if (!All.contains(&BB) && succ_size(&BB) > 1 &&
             Differing.contains(BB.getTerminator()))
      All.insert(BB.splitBasicBlock(BB.getTerminator()));
  }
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
  agreeOnLoads(Kernel, Divergence(Kernel, Varying).Block);
  Divergence Known(Kernel, Varying);
  SmallVector<Region> Regions;
  for (const BlockSet &Part : findParts(Kernel, Known.Block))
    if (any_of(Part, [](BasicBlock *BB) { return any_of(*BB, isMeeting); }))
      Regions.push_back(enclose(Part));
  linearize(Kernel, Regions, Tails, Known.Block);
}
