//===- Maskable.cpp - Whether masks give meetings their meaning -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Maskable.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

Divergence::Divergence(Function &Kernel, const FunctionSet &Varying,
                       size_t Steps)
    : Kernel(Kernel), Varying(Varying), Meetings(findMeetings(Kernel)),
      Order(Kernel), ToMeetings(Order, Meetings), PostDominators(Kernel),
      Block(Kernel, PostDominators, Varying, &ToMeetings.limit(Steps)),
      HasGivenUp(ToMeetings.hasGivenUp()) {
  ToMeetings.limit(SIZE_MAX);
  // Nothing is known of the branches that lead to no meeting.
  for (BasicBlock &BB : Kernel)
    if (!ToMeetings.startAt(&BB) && succ_size(&BB) > 1)
      Block.add(*BB.getTerminator());
}

using BlockPointers = SmallPtrSetImpl<const BasicBlock *>;

/// Whether no lane that votes \p Vote leaves \p Fork by one of its two sides.
static bool votersStayTogether(Value *Vote, const BasicBlock &Fork) {
  auto *Branch = dyn_cast<BranchInst>(Fork.getTerminator());
  Value *Condition = nullptr;
  return Branch && match(Vote, m_ZExt(m_Value(Condition))) &&
         Condition->getType()->isIntegerTy(1) &&
         isImpliedCondition(Condition, Branch->getCondition(),
                            Fork.getDataLayout())
             .has_value();
}

/// Whether \p Mask has only lanes of one side of \p Fork. It does if it was
/// made in a block that has been \p Passed since, as by `activemask`, or is a
/// vote on the fork's condition.
static bool namesOneSide(Value *Mask, const BasicBlock &Fork,
                         const BlockPointers &Passed, unsigned Depth = 0) {
  if (Depth == 4)
    return false;
  auto Does = [&](Value *V) {
    return namesOneSide(V, Fork, Passed, Depth + 1);
  };
  if (std::optional<Meeting> M = Meeting::match(*Mask))
    return is_contained({MeetingKind::Ballot, MeetingKind::Match}, M->Kind) &&
           (Passed.contains(M->Call->getParent()) || Does(M->members()) ||
            (M->Kind == MeetingKind::Ballot &&
             votersStayTogether(M->value(), Fork)));
  Value *X = nullptr;
  Value *Y = nullptr;
  return match(Mask, m_And(m_Value(X), m_Value(Y))) && (Does(X) || Does(Y));
}

/// Whether each lane that \p Mask names has the same mask, as after `match`.
static bool isPartition(Value *Mask, unsigned Depth = 0) {
  Value *X = nullptr;
  Value *Y = nullptr;
  if (Depth == 0 && match(Mask, m_And(m_Value(X), m_Value(Y))))
    return isPartition(X, 1) && isPartition(Y, 1);
  std::optional<Meeting> M = Meeting::match(*Mask);
  return M && M->Kind == MeetingKind::Match;
}

/// The first of \p Alike that threads may be at while others, which may part
/// from them where \p Differing says, are on one of the \p Rival paths.
static std::optional<Meeting> findCrossing(const Dependence &Differing,
                                           ArrayRef<Meeting> Alike,
                                           const Paths &Rival) {
  if (Alike.empty())
    return std::nullopt;
  DenseMap<const BasicBlock *, SmallVector<Meeting, 1>> Held;
  for (const Meeting &M : Alike)
    Held[M.Call->getParent()].push_back(M);
  for (BasicBlock *Fork : Rival.order().blocks()) {
    if (!Differing.contains(Fork->getTerminator()))
      continue;
    SmallPtrSet<const BasicBlock *, 8> Passed;
    for (const BasicBlock *BB : Rival.follow(*Fork).Apart) {
      Passed.insert(BB);
      for (const Meeting &M : Held.lookup(BB))
        if (!M.isWithinWarp() || !namesOneSide(M.members(), *Fork, Passed))
          return M;
    }
  }
  return std::nullopt;
}

bool ptx2spv::isForWholeBlock(const Meeting &M,
                              const BlockDivergence &Differing) {
  Function &Kernel = *M.Call->getFunction();
  auto *Count = dyn_cast<ConstantInt>(M.members());
  bool CountsAll = marks::RequiredThreads.get(Kernel) && Count &&
                   Count->equalsInt(uint64_t(maxWarps(Kernel)) * WarpSize);
  return M.isBarrier() && (!M.hasMembers() || CountsAll) &&
         !Differing.contains(M.operand());
}

std::optional<Obstacle> ptx2spv::findObstacleToMasks(const Divergence &Known) {
  if (Known.HasGivenUp)
    return Obstacle{Known.Meetings.front(), "is among too many branches"};
  SmallVector<Meeting> Barriers;
  std::map<MeetingKind, SmallVector<Meeting>> WithMasks;
  for (const Meeting &M : Known.Meetings) {
    if (!M.isWithinWarp() && !isForWholeBlock(M, Known.Block))
      return Obstacle{M, "is a barrier for a part of the block"};
    if (!M.isWithinWarp())
      Barriers.push_back(M);
    else if (M.hasMembers())
      WithMasks[M.Kind].push_back(M);
  }
  if (std::optional<Meeting> M =
          findCrossing(Known.Block, Barriers, Paths(Known.Order, Barriers)))
    return Obstacle{*M, "may wait for threads that are at another barrier"};
  if (WithMasks.empty())
    return std::nullopt;

  auto Analyse = [&](bool WholeRows) {
    return WarpDivergence(Known.Kernel, Known.PostDominators, Known.Varying,
                          Known.Block, WholeRows, &Known.ToMeetings);
  };
  WarpDivergence Warp = Analyse(hasWholeRows(Known.Kernel));
  std::optional<WarpDivergence> Rows;
  auto InWholeRows = [&]() -> const WarpDivergence & {
    return Rows ? *Rows : Rows.emplace(Analyse(/*WholeRows=*/true));
  };
  for (ArrayRef<Meeting> Alike : make_second_range(WithMasks)) {
    for (const Meeting &M : Alike)
      if (!Warp.splitsIntoTiles(M) && !isPartition(M.members()))
        return Obstacle{M, "has a mask that may differ between lanes"};
    Paths ToAlike(Known.Order, Alike, Barriers);
    if (std::optional<Meeting> M = findCrossing(Warp, Alike, ToAlike))
      return Obstacle{
          *M,
          findCrossing(InWholeRows(), Alike, ToAlike)
              ? "may wait for lanes that a branch has sent to another of its "
                "kind"
              : "follows a branch that may split a warp, unless .reqntid gives "
                "the block rows of whole warps"};
    if (Barriers.empty())
      continue;
    // That would be a deadlock, which only the scheduler can report.
    SmallVector<Meeting> Waits(Alike);
    Waits.append(Barriers);
    if (std::optional<Meeting> M =
            findCrossing(InWholeRows(), Alike, Paths(Known.Order, Waits)))
      return Obstacle{*M, "may wait for lanes that are at a barrier"};
  }
  return std::nullopt;
}
