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
//   sub-groups    the device has them, and the block is together at each
//                 meeting; or just the warp, if sub-groups are independent
//   local-memory  the block is together at each meeting
//   resumable     anything else
//
// Whether sub-groups are warps is known only at launch. So the kernel holds a
// second copy of its body, which is lowered as if the device had none.
//
//===----------------------------------------------------------------------===//

#include "Strategies.h"
#include "Uniformity.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Block.h"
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
  Resumable
};

struct Choice {
  Strategy Chosen = Strategy::None;
  /// The meeting that rules out the faster strategies, and what about it does.
  std::optional<Meeting> Cause;
  StringRef Why;
  /// For sub-groups: whether only each warp is known to be together.
  bool WarpsDiverge = false;
};

class Chooser {
public:
  Chooser(Function &Kernel, const FunctionSet &Varying)
      : Kernel(Kernel), Varying(Varying), PostDominators(Kernel),
        Block(Kernel, PostDominators, Varying),
        Shape(marks::RequiredThreads.get(Kernel)) {}

  Choice choose(ArrayRef<Meeting> Meetings, const Features &Device) const;

private:
  StringRef obstacleToBarrier(const Meeting &M) const;

  Function &Kernel;
  const FunctionSet &Varying;
  PostDominatorTree PostDominators;
  BlockDivergence Block;
  std::optional<Extents> Shape;
};
} // namespace

static constexpr StringLiteral StrategyNames[] = {
    "none", "barriers", "sub-groups", "local-memory", "resumable"};
static constexpr StringRef PartOfBlock =
    "may be reached by only a part of the block";

/// Why \p M, which is not within a warp, cannot be the device's own barrier.
StringRef Chooser::obstacleToBarrier(const Meeting &M) const {
  if (M.Kind == MeetingKind::Yield)
    return "may wait for another thread";
  auto *Count = dyn_cast<ConstantInt>(M.members());
  bool CountsAll =
      Shape && Count && Count->equalsInt(uint64_t(maxWarps(Kernel)) * WarpSize);
  if (M.Kind == MeetingKind::Arrive || (M.hasMembers() && !CountsAll) ||
      Block.contains(M.operand()))
    return "is a barrier for a part of the block";
  return Block.controls(M.Call->getParent()) ? PartOfBlock : StringRef();
}

Choice Chooser::choose(ArrayRef<Meeting> Meetings,
                       const Features &Device) const {
  SmallVector<Meeting> InWarps;
  for (const Meeting &M : Meetings) {
    if (M.isWithinWarp())
      InWarps.push_back(M);
    else if (StringRef Why = obstacleToBarrier(M); !Why.empty())
      return {Strategy::Resumable, M, Why};
  }
  if (InWarps.empty())
    return {Strategy::Barriers, Meetings.front(),
            "is reached by the whole block"};

  const Meeting *Apart = find_if(InWarps, [&](const Meeting &M) {
    return Block.controls(M.Call->getParent());
  });
  bool WarpsDiverge = Apart != InWarps.end();
  bool WholeRows = !Shape || (*Shape)[0] % WarpSize == 0;
  if (WarpsDiverge &&
      !(Device.SubGroups && Device.IndependentSubGroups && WholeRows))
    return {Strategy::Resumable, *Apart, PartOfBlock};

  WarpDivergence Warp(Kernel, PostDominators, Varying, Block, WarpsDiverge);
  for (const Meeting &M : InWarps) {
    if (WarpsDiverge && Warp.controls(M.Call->getParent()))
      return {Strategy::Resumable, M,
              "may be reached by only a part of a warp"};
    if (!Warp.splitsIntoTiles(M))
      return {Strategy::Resumable, M,
              "has a mask that may differ between lanes"};
  }
  if (WarpsDiverge)
    return {Strategy::SubGroups, *Apart, "is reached by whole warps", true};

  // Waiting alone is not worth a second copy of the kernel.
  bool Exchanges = any_of(InWarps, [](auto &M) { return M.passesValue(); });
  bool Shuffles = Device.SubGroups && !Device.CheapBarriers && Exchanges;
  return {Shuffles ? Strategy::SubGroups : Strategy::LocalMemory,
          InWarps.front(), "is reached by the whole block"};
}

static void report(Function &Kernel, const Choice &C) {
  StringRef Name = StrategyNames[size_t(C.Chosen)];
  marks::Threads.set(Kernel, Name);
  if (!C.Cause)
    return;
  std::string Reason = C.Cause->describe() + " " + C.Why.str();
  marks::ThreadsReason.set(Kernel, Reason);
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    return OptimizationRemark("ptx2spv-threads", "Strategy", C.Cause->Call)
           << "threads of '" << Kernel.getName()
           << "': " << ore::NV("Strategy", Name) << ", because " << Reason;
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

static void lowerGuarded(Function &Kernel, bool WarpsDiverge,
                         const TargetEnv &Device) {
  Function &Fallback = copyBody(Kernel);
  if (WarpsDiverge)
    lowerResumable(Fallback, Device);
  else
    lowerTogether(Fallback);
  lowerToSubGroups(Kernel);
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
  B.CreateCondBr(emitSubGroupGuard(B, WarpsDiverge), Native, Other);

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
  switch (C.Chosen) {
  case Strategy::None:
    return;
  case Strategy::Resumable:
    return lowerResumable(Kernel, Device);
  case Strategy::SubGroups:
    return lowerGuarded(Kernel, C.WarpsDiverge, Device);
  case Strategy::Barriers:
  case Strategy::LocalMemory:
    return lowerTogether(Kernel);
  }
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
      C = {Strategy::Resumable, Meetings.front(),
           "is made resumable on request"};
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
