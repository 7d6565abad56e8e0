//===- Tails.cpp - The ways on which threads leave early ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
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

#include "Tails.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

/// Tails may be copied until the kernel has doubled, or has grown by this.
static constexpr size_t SmallGrowth = 1000;

BasicBlock *ptx2spv::unifyReturns(Function &Kernel) {
  auto Ends = [](BasicBlock &BB) { return succ_empty(&BB); };
  if (auto Only = find_if(Kernel, Ends);
      count_if(Kernel, Ends) == 1 && isa<ReturnInst>(Only->front()))
    return &*Only;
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

BasicBlock *ptx2spv::copyTail(const Tail &Shared) {
  BasicBlock &Fork = *Shared.Fork;
  ArrayRef<BasicBlock *> Blocks = Shared.Blocks.getArrayRef();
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
  addBlocksLeadingTo(Found);
  return Found;
}

std::optional<Obstacle> ptx2spv::findTails(const Divergence &Known,
                                           const BasicBlock *Return,
                                           SmallVectorImpl<Tail> &Tails) {
  Function &Kernel = Known.Kernel;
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
               WarpDivergence(Kernel, Known.PostDominators, Known.Varying,
                              Known.Block,
                              /*WholeRows=*/true, &Known.ToMeetings),
               Waits, WaysOut);
  if (WaysOut.empty())
    return std::nullopt;

  size_t Budget = (2 * Kernel.getInstructionCount()) + SmallGrowth;
  BlockSet Writing = blocksLeadingToWrites(Kernel);
  for (auto [Fork, Side] : WaysOut) {
    if (!Writing.contains(Side))
      continue;
    BlockSet Blocks = blocksBetween(Side, Return);
    size_t Size = 0;
    for (BasicBlock *BB : Blocks)
      Size += BB->size();
    if (Known.ToMeetings.startAt(Side) || Size > Budget)
      return Obstacle{
          Waits.front(),
          "may wait for threads that skip it, and then meet or run much code"};
    Budget -= Size;
    Tails.push_back({Fork, std::move(Blocks)});
  }
  return std::nullopt;
}
