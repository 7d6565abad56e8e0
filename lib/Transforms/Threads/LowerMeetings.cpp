//===- LowerMeetings.cpp - Choosing how each kernel's threads meet --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel takes the fastest strategy that is provably right for all its
// meetings:
//
//   barriers      it has only barriers, and the block is together at each
//   sub-groups    the block is together at each, and the device has them
//   local-memory  the block is together at each
//   masked        masks can keep it together, for one of the above
//   sub-groups    those are independent, and each warp is together
//   resumable     anything else
//
// Whether sub-groups are warps is known only at launch, so there is always a
// way without them too. Where only the warps are together, that is a resumable
// copy.
//
//===----------------------------------------------------------------------===//

#include "Masks.h"
#include "RacyLoads.h"
#include "Strategies.h"
#include "Uniformity.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
enum class Strategy : uint8_t {
  None,
  Barriers,
  SubGroups,
  LocalMemory,
  Masked,
  Resumable
};

struct Choice {
  Choice() = default;
  Choice(Strategy Chosen, const Obstacle &Cause)
      : Chosen(Chosen), Reason(Cause.At.describe() + " " + Cause.Why.str()),
        Where(Cause.At.Call->getDebugLoc()) {}

  Strategy Chosen = Strategy::None;
  /// The meeting that rules out the faster strategies, and what about it does.
  std::string Reason;
  DebugLoc Where;
  /// For sub-groups: whether only each warp is known to be together.
  bool WarpsDiverge = false;
};

class Chooser {
public:
  Chooser(Function &Kernel, const FunctionSet &Varying)
      : Kernel(Kernel), Varying(Varying), PostDominators(Kernel),
        Block(Kernel, PostDominators, Varying),
        Shape(marks::RequiredThreads.get(Kernel)) {}

  /// Also rewrites the kernel so that the choice is right.
  Choice choose(ArrayRef<Meeting> Meetings, const Features &Device);

private:
  std::optional<Obstacle> findApart(ArrayRef<Meeting> Meetings,
                                    bool OnlyWarps) const;

  Function &Kernel;
  const FunctionSet &Varying;
  PostDominatorTree PostDominators;
  BlockDivergence Block;
  std::optional<Extents> Shape;
};
} // namespace

static constexpr StringLiteral StrategyNames[] = {
    "none", "barriers", "sub-groups", "local-memory", "masked", "resumable"};

/// A meeting at which the block may not be together. With \p OnlyWarps, the
/// rest of the block need not be where a warp meets.
std::optional<Obstacle> Chooser::findApart(ArrayRef<Meeting> Meetings,
                                           bool OnlyWarps) const {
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

static bool prefersSubGroups(ArrayRef<Meeting> Meetings,
                             const Features &Device) {
  // Waiting alone is not worth a second way to do it.
  return Device.SubGroups && !Device.CheapBarriers &&
         any_of(Meetings,
                [](auto &M) { return M.isWithinWarp() && M.passesValue(); });
}

Choice Chooser::choose(ArrayRef<Meeting> Meetings, const Features &Device) {
  std::optional<Obstacle> Apart = findApart(Meetings, /*OnlyWarps=*/false);
  if (!Apart) {
    const Meeting *InWarp =
        find_if(Meetings, std::mem_fn(&Meeting::isWithinWarp));
    Choice C(Strategy::Barriers,
             {Meetings.front(), "is reached by the whole block"});
    if (InWarp != Meetings.end())
      C = {prefersSubGroups(Meetings, Device) ? Strategy::SubGroups
                                              : Strategy::LocalMemory,
           {*InWarp, "is reached by the whole block"}};
    agreeOnLoads(Kernel, Block);
    return C;
  }

  std::optional<Obstacle> Unmaskable = findObstacleToMasks(Kernel, Varying);
  if (!Unmaskable) {
    Choice C(Strategy::Masked, *Apart);
    Masks Masking(Kernel, Varying);
    if (std::optional<Obstacle> Tail = Masking.separateTails())
      return {Strategy::Resumable, *Tail};
    Masking.apply();
    return C;
  }
  if (!Device.SubGroups || !Device.IndependentSubGroups ||
      (Shape && (*Shape)[0] % WarpSize != 0) ||
      findApart(Meetings, /*OnlyWarps=*/true))
    return {Strategy::Resumable, *Unmaskable};
  Choice C(Strategy::SubGroups, {Apart->At, "is reached by whole warps"});
  C.WarpsDiverge = true;
  agreeOnLoads(Kernel, Block);
  return C;
}

static void report(Function &Kernel, const Choice &C) {
  StringRef Name = StrategyNames[size_t(C.Chosen)];
  marks::Threads.set(Kernel, Name);
  if (C.Reason.empty())
    return;
  marks::ThreadsReason.set(Kernel, C.Reason);
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    return OptimizationRemark("ptx2spv-threads", "Strategy", C.Where,
                              &Kernel.front())
           << "threads of '" << Kernel.getName()
           << "': " << ore::NV("Strategy", Name) << ", because " << C.Reason;
  });
}

/// A copy of \p Kernel that can be inlined into it.
static Function &copyBody(Function &Kernel) {
  ValueToValueMapTy Map;
  Function &Copy = *CloneFunction(&Kernel, Map);
  Copy.setCallingConv(CallingConv::C);
  for (Argument &Parameter : Copy.args())
    Parameter.removeAttr(Attribute::ByVal);
  return Copy;
}

static void lowerIndependentWarps(Function &Kernel, const TargetEnv &Device) {
  Function &Fallback = copyBody(Kernel);
  lowerResumable(Fallback, Device);
  lowerToSubGroups(Kernel, /*Guard=*/nullptr);
  lowerTogether(Kernel);

  BasicBlock *Entry = &Kernel.getEntryBlock();
  BasicBlock *Native = Entry->splitBasicBlock(&startOf(Kernel), "native");
  BasicBlock *Other =
      BasicBlock::Create(Kernel.getContext(), "fallback", &Kernel);
  Entry->getTerminator()->eraseFromParent();
  IRBuilder<> B(Entry);
  if (DISubprogram *Scope = Kernel.getSubprogram())
    B.SetCurrentDebugLocation(
        DILocation::get(B.getContext(), Scope->getLine(), 0, Scope));
  B.CreateCondBr(emitSubGroupGuard(B, /*WholeRows=*/true), Native, Other);

  B.SetInsertPoint(Other);
  CallInst *Call = B.CreateCall(
      &Fallback, SmallVector<Value *>(make_pointer_range(Kernel.args())));
  B.CreateRetVoid();
  InlineFunctionInfo Info;
  InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                 /*InsertLifetime=*/false);
  Fallback.eraseFromParent();
}

static void lowerKernel(Function &Kernel, const Choice &C,
                        const TargetEnv &Device) {
  if (C.Chosen == Strategy::None)
    return;
  if (C.Chosen == Strategy::Resumable)
    return lowerResumable(Kernel, Device);
  if (C.WarpsDiverge)
    return lowerIndependentWarps(Kernel, Device);
  SmallVector<Meeting> Meetings = findMeetings(Kernel);
  // Masks may leave a reduction with members that are no run of lanes.
  if (prefersSubGroups(Meetings, Device) &&
      (C.Chosen != Strategy::Masked || none_of(Meetings, [](const Meeting &M) {
         return M.isReduction() && !isa<Constant>(M.members());
       }))) {
    IRBuilder<> B(&startOf(Kernel));
    lowerToSubGroups(Kernel, emitSubGroupGuard(B, /*WholeRows=*/false));
  }
  lowerTogether(Kernel);
}

bool LowerMeetingsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  // From here on, passes follow values to their origins, and only unreachable
  // code can compute one from itself.
  bool Changed = false;
  SmallVector<Function *> Kernels;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    Changed |= EliminateUnreachableBlocks(F);
    if (isKernel(F))
      Kernels.push_back(&F);
  }
  if (Changed)
    AM.invalidate(M, PreservedAnalyses::none());

  const RareInstructions &All = RareInstructions::of(M, AM);
  FunctionSet Meet = functionsReaching(All.select(isMeeting));
  const TargetEnv &Device = Options.Device;
  FunctionSet Looping;
  if (Device.has(Quirk::FalseBarriers))
    Looping = findLoopingFunctions(M);
  FunctionSet Varying;
  if (!Meet.empty() || !Looping.empty())
    Varying = findVaryingFunctions(All);
  for (Function *Kernel : Kernels) {
    SmallVector<Meeting> Meetings;
    if (Meet.contains(Kernel))
      Meetings = findMeetings(*Kernel);
    Choice C;
    if (!Meetings.empty() && Options.ForceResumable) {
      C = {Strategy::Resumable,
           {Meetings.front(), "is made resumable on request"}};
    } else if (!Meetings.empty()) {
      C = Chooser(*Kernel, Varying).choose(Meetings, Device);
    }
    report(*Kernel, C);
    // A resumable kernel's loop is of the right shape by itself.
    bool IsAtRisk =
        C.Chosen != Strategy::Resumable && !C.WarpsDiverge &&
        ((Device.has(Quirk::RepeatedLoads) && C.Chosen != Strategy::None &&
          mayLoseValuesAtBarriers(*Kernel)) ||
         mayGetFalseBarriers(*Kernel, Looping, Varying));
    lowerKernel(*Kernel, C, Device);
    if (IsAtRisk && C.Chosen == Strategy::None)
      feignEarlyReturn(*Kernel);
    else if (IsAtRisk)
      addDecoyLoop(*Kernel);
    Changed |= IsAtRisk;
  }

  if (eraseMeetingDeclarations(M))
    linkDeviceLib(M);
  // No analysis reads the attributes that report() adds.
  return Changed || !Meet.empty();
}
