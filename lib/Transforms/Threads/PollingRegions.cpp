//===- PollingRegions.cpp - Resuming only the code that polls -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A thread that polls may be waiting for another of its block. But it cannot be
// waiting for anything that follows the block's next barrier, which waits for
// it in turn. So the scheduler is needed only from where the threads part
// before the loop, up to that barrier:
//
//   scan the tile                    scan the tile
//   if (warp == 0) look back    =>   resume @region until all threads return
//   bar.sync 0                       bar.sync 0
//   store the tile                   store the tile
//
//===----------------------------------------------------------------------===//

#include "PollingRegions.h"
#include "Tails.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;
using namespace ptx2spv;

/// Each has a loop of its own, for the device to compile.
static constexpr size_t MaxRegions = 8;

static bool spansWarps(Instruction &I) {
  std::optional<Meeting> M = Meeting::match(I);
  return M && !M->isWithinWarp() && M->Kind != MeetingKind::Yield;
}

namespace {
class RegionFinder {
public:
  RegionFinder(Function &Kernel, BasicBlock *Return, const FunctionSet &Varying)
      : Return(Return), Order(Kernel), Dominators(Kernel),
        PostDominators(Kernel), Differing(Kernel, PostDominators, Varying) {}

  /// Each starts with a block of which only the branch belongs to it.
  SmallVector<BlockSet> findAll();

private:
  BlockSet regionAround(BasicBlock &Poll) const;
  bool mayCrossInto(BasicBlock *Start) const;

  BasicBlock *Return;
  BlockOrder Order;
  DominatorTree Dominators;
  PostDominatorTree PostDominators;
  BlockDivergence Differing;
};
} // namespace

/// Whether lanes at a warp instruction before \p Start may wait for lanes that
/// have skipped it, and are at another after \p Start.
bool RegionFinder::mayCrossInto(BasicBlock *Start) const {
  BlockSet Before;
  Before.insert(Start);
  for (size_t Next = 0; Next != Before.size(); ++Next) {
    BasicBlock *BB = Before[Next];
    if (Differing.controls(BB) && any_of(*BB, [](Instruction &I) {
          std::optional<Meeting> M = Meeting::match(I);
          return M && M->isWithinWarp() && M->hasMembers();
        }))
      return true;
    if (Differing.controls(BB) || !spansWarps(BB->front()))
      Before.insert(pred_begin(BB), pred_end(BB));
  }
  return false;
}

/// Empty if there is none.
BlockSet RegionFinder::regionAround(BasicBlock &Poll) const {
  const Cycle *Loop = Order.loops().getCycle(&Poll);
  const DomTreeNode *Start = Dominators[&Poll];
  while (Differing.controls(Start->getBlock()) ||
         (Loop && Loop->contains(Start->getBlock())))
    Start = Start->getIDom();
  const DomTreeNode *End = PostDominators[Start->getBlock()]->getIDom();
  while (End->getBlock() && End->getBlock() != Return &&
         !spansWarps(End->getBlock()->front()))
    End = End->getIDom();

  BlockSet Region = blocksBetween(Start->getBlock(), End->getBlock());
  auto IsInside = [&](BasicBlock *BB) { return Region.contains(BB); };
  auto IsPlain = [&](BasicBlock *BB) {
    return !spansWarps(BB->front()) && all_of(predecessors(BB), IsInside);
  };
  if (!End->getBlock() || !IsInside(&Poll) ||
      !all_of(drop_begin(Region), IsPlain) ||
      any_of(predecessors(Region.front()), IsInside) ||
      mayCrossInto(Region.front()))
    return {};
  return Region;
}

SmallVector<BlockSet> RegionFinder::findAll() {
  SmallVector<BlockSet> Regions;
  SmallPtrSet<BasicBlock *, 32> Taken;
  for (BasicBlock *BB : Order.blocks()) {
    if (Taken.contains(BB) || none_of(*BB, isYield))
      continue;
    if (Regions.size() == MaxRegions ||
        Regions.emplace_back(regionAround(*BB)).empty())
      return {};
    for (BasicBlock *Member : Regions.back())
      if (!Taken.insert(Member).second)
        return {};
  }
  return Regions;
}

/// Leaves out of \p Region the code before its barrier that nobody can be
/// waiting for, since each result of the region has to pass through memory.
static void trimEnd(const BlockSet &Region) {
  for (BasicBlock *BB : drop_begin(Region)) {
    BasicBlock *Next = BB->getSingleSuccessor();
    if (!Next || Region.contains(Next) || Next->getSinglePredecessor() != BB)
      continue;
    Instruction *Cut = BB->getTerminator();
    for (Instruction &I : drop_begin(reverse(*BB))) {
      if (isa<PHINode, CallInst>(I) || I.mayHaveSideEffects())
        break;
      Cut = &I;
    }
    BB->splitBasicBlock(Cut);
  }
}

static std::optional<Outlined> outline(const BlockSet &Region,
                                       const BasicBlock *Return) {
  bool GoesOn = none_of(Region, [&](BasicBlock *BB) {
    return is_contained(successors(BB), Return);
  });
  trimEnd(Region);
  BasicBlock *Before = Region.front();
  Function &Kernel = *Before->getParent();
  SmallVector<BasicBlock *> Blocks = to_vector(Region);
  Blocks.front() = Before->splitBasicBlock(Before->getTerminator());
  // Another work-item may run the region for this thread.
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : make_early_inc_range(*BB))
      if (std::optional<RegisterRead> Read = matchSpecialRegister(I);
          Read && Read != sreg::LaneId && !describe(Read->Register).IsUniform)
        I.moveBefore(Before->getTerminator());
  SetVector<Value *> Inputs, Results;
  Function *Body = CodeExtractor(Blocks).extractCodeRegion(
      CodeExtractorAnalysisCache(Kernel), Inputs, Results);
  if (!Body)
    return std::nullopt;
  Body->setName(ReservedPrefix + "resume." + Kernel.getName());
  Body->setAttributes({});
  for (Function *F : {&Kernel, Body})
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (I.isLifetimeStartOrEnd())
        I.eraseFromParent();
  auto *Call = cast<CallInst>(Body->user_back());
  IRBuilder<> B(Call);
  return Outlined{
      Call, emitMeeting(B, MeetingKind::Barrier, "the loop that polls memory"),
      unsigned(Results.size()), GoesOn};
}

SmallVector<Outlined, 0> ptx2spv::outlinePolling(Function &Kernel,
                                                 const FunctionSet &Varying) {
  SmallVector<Meeting> Meetings = findMeetings(Kernel);
  for (const Meeting &M : reverse(Meetings))
    if (spansWarps(*M.Call))
      M.Call->getParent()->splitBasicBlock(M.Call);
  BasicBlock *Return = unifyReturns(Kernel);
  SmallVector<BlockSet> Regions =
      RegionFinder(Kernel, Return, Varying).findAll();

  // With no meeting left outside, the kernel is as well off resumable.
  if (all_of(Meetings, [&](const Meeting &M) {
        return any_of(Regions, [&](const BlockSet &Region) {
          return M.Call->getParent() != Region.front() &&
                 Region.contains(M.Call->getParent());
        });
      }))
    return {};
  SmallVector<Outlined, 0> Done;
  for (const BlockSet &Region : Regions) {
    std::optional<Outlined> Next = outline(Region, Return);
    if (!Next) {
      inlinePolling(Done);
      return {};
    }
    Done.push_back(*Next);
  }
  return Done;
}

void ptx2spv::inlinePolling(ArrayRef<Outlined> Regions) {
  for (const Outlined &Region : Regions) {
    Function *Body = Region.Call->getCalledFunction();
    Region.Barrier->eraseFromParent();
    InlineFunctionInfo Info;
    InlineFunction(*Region.Call, Info, /*MergeAttributes=*/false, nullptr,
                   /*InsertLifetime=*/false);
    Body->eraseFromParent();
  }
}
