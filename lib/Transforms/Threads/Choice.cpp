//===- Choice.cpp - Which strategy a kernel gets --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// From the fastest to the slowest:
//
//   barriers          it has only barriers, and the block is together at each
//   sub-groups        the block is together at each, and the device has them
//   local-memory      the block is together at each
//   masked            masks can keep it together, for one of the above
//   partly-resumable  one of the above serves all but the code that polls
//   sub-groups        those are independent, and each warp is together
//   resumable         anything else
//
//===----------------------------------------------------------------------===//

#include "Choice.h"
#include "JointWaits.h"
#include "Masks.h"
#include "RacyLoads.h"
#include "TrapVotes.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// Where threads are together in a kernel as it stands.
struct Togetherness {
  Togetherness(Function &Kernel, const FunctionSet &Varying)
      : Kernel(Kernel), Varying(Varying), Meetings(findMeetings(Kernel)),
        PostDominators(Kernel), Block(Kernel, PostDominators, Varying) {}

  std::optional<Obstacle> findApart(bool OnlyWarps) const;

  Function &Kernel;
  const FunctionSet &Varying;
  SmallVector<Meeting> Meetings;
  PostDominatorTree PostDominators;
  BlockDivergence Block;
};
} // namespace

/// A meeting at which the block may not be together. With \p OnlyWarps, the
/// rest of the block need not be where a warp meets.
std::optional<Obstacle> Togetherness::findApart(bool OnlyWarps) const {
  for (const Meeting &M : Meetings)
    if ((!M.isWithinWarp() && !isForWholeBlock(M, Block)) ||
        (Block.controls(M.Call->getParent()) &&
         !(OnlyWarps && M.isWithinWarp())))
      return Obstacle{M, "may be reached by only a part of the block"};
  if (!OnlyWarps && all_of(Meetings, [](const Meeting &M) {
        return isa<Constant>(M.members());
      }))
    return std::nullopt;
  WarpDivergence Warp(Kernel, PostDominators, Varying, Block, OnlyWarps);
  for (const Meeting &M : Meetings)
    if (M.isWithinWarp() &&
        ((OnlyWarps && Warp.controls(M.Call->getParent())) ||
         !Warp.splitsIntoTiles(M)))
      return Obstacle{M, "may be among only a part of a warp"};
  return std::nullopt;
}

bool ptx2spv::prefersSubGroups(ArrayRef<Meeting> Meetings,
                               const Features &Device) {
  // Waiting alone is not worth a second way to do it.
  return Device.SubGroups && !Device.CheapBarriers &&
         any_of(Meetings,
                [](auto &M) { return M.isWithinWarp() && M.passesValue(); });
}

static Choice keepTogether(Togetherness &Known, const Features &Device) {
  ArrayRef<Meeting> Meetings = Known.Meetings;
  Choice C(Strategy::Barriers,
           {Meetings.front(), "is reached by the whole block"});
  if (const Meeting *InWarp =
          find_if(Meetings, std::mem_fn(&Meeting::isWithinWarp));
      InWarp != Meetings.end())
    C = {prefersSubGroups(Meetings, Device) ? Strategy::SubGroups
                                            : Strategy::LocalMemory,
         {*InWarp, "is reached by the whole block"}};
  agreeOnLoads(Known.Kernel, Known.Block, Known.PostDominators);
  return C;
}

/// This costs a resumable copy of the kernel, which a CPU's slow shuffles would
/// not repay.
static bool suitsIndependentWarps(const Togetherness &Known,
                                  const Features &Device) {
  return Device.SubGroups && Device.IndependentSubGroups &&
         !Device.CheapBarriers &&
         (hasWholeRows(Known.Kernel) ||
          !marks::RequiredThreads.get(Known.Kernel)) &&
         !Known.findApart(/*OnlyWarps=*/true);
}

/// Masks \p Kernel, unless that is wrong or would cover one of its \p Regions.
static std::optional<Obstacle> tryMasks(Function &Kernel,
                                        const FunctionSet &Varying,
                                        ArrayRef<Outlined> Regions) {
  std::optional<Masks> Masking(std::in_place, Kernel, Varying);
  std::optional<Obstacle> Found = Masking->findObstacle();
  if (!Found && Regions.empty() && voteOnTraps(Kernel, Varying))
    Found = Masking.emplace(Kernel, Varying).findObstacle();
  for (const Outlined &Region : Regions)
    if (Masking->covers(*Region.Call->getParent()))
      return Obstacle{{Region.Barrier, MeetingKind::Barrier}, "may be skipped"};
  if (!Found)
    Masking->apply();
  return Found;
}

/// bringTogether(), for a kernel that polls only in its \p Regions.
static Choice chooseAround(ArrayRef<Outlined> Regions, Function &Kernel,
                           const FunctionSet &Varying, const Features &Device) {
  std::optional<Togetherness> Known(std::in_place, Kernel, Varying);
  std::optional<Obstacle> Apart = Known->findApart(/*OnlyWarps=*/false);
  if (!Apart)
    return keepTogether(*Known, Device);

  Choice Masked(Strategy::Masked, *Apart);
  std::optional<Obstacle> Unmaskable = tryMasks(Kernel, Varying, Regions);
  if (!Unmaskable)
    return Masked;
  if (!Regions.empty() ||
      !suitsIndependentWarps(Known.emplace(Kernel, Varying), Device))
    return {Strategy::Resumable, *Unmaskable};
  Choice C(Strategy::SubGroups, {Apart->At, "is reached by whole warps"});
  C.WarpsDiverge = true;
  agreeOnLoads(Kernel, Known->Block, Known->PostDominators);
  return C;
}

Choice ptx2spv::bringTogether(Function &Kernel, const FunctionSet &Varying,
                              const Features &Device) {
  replaceJointWaits(Kernel, Varying);
  auto Poll = find_if(instructions(Kernel), isYield);
  if (Poll == inst_end(Kernel))
    return chooseAround(/*Regions=*/{}, Kernel, Varying, Device);

  Choice C(Strategy::Resumable,
           {*Meeting::match(*Poll), "may wait for another thread"});
  C.Resumed = outlinePolling(Kernel, Varying);
  if (!C.Resumed.empty() &&
      chooseAround(C.Resumed, Kernel, Varying, Device).Chosen !=
          Strategy::Resumable)
    C.Chosen = Strategy::PartlyResumable;
  else
    inlinePolling(std::exchange(C.Resumed, {}));
  return C;
}
