//===- LowerMeetings.cpp - Choosing how each kernel's threads meet --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Whether sub-groups are warps is known only at launch, so there is always a
// way without them too. Where only the warps are together, that is a resumable
// copy.
//
//===----------------------------------------------------------------------===//

#include "Choice.h"
#include "Folding.h"
#include "Strategies.h"
#include "Uniformity.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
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

static constexpr StringLiteral StrategyNames[] = {
    "none",   "barriers",         "sub-groups", "local-memory",
    "masked", "partly-resumable", "resumable"};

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

  BasicBlock *Native = openStart(Kernel);
  BasicBlock *Other =
      BasicBlock::Create(Kernel.getContext(), "fallback", &Kernel);
  IRBuilder<> B(&Kernel.getEntryBlock());
  locateAtStart(B);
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
                        const TargetEnv &Device, bool Parks) {
  if (C.Chosen == Strategy::None)
    return;
  if (C.Chosen == Strategy::Resumable)
    return lowerResumable(Kernel, Device, Parks);
  if (C.WarpsDiverge)
    return lowerIndependentWarps(Kernel, Device);
  SmallVector<Meeting> Meetings = findMeetings(Kernel);
  // Masks may leave a reduction with members that are no run of lanes.
  if (prefersSubGroups(Meetings, Device) &&
      (C.Chosen == Strategy::SubGroups ||
       none_of(Meetings, [](const Meeting &M) {
         return M.isReduction() && !isa<Constant>(M.members());
       }))) {
    IRBuilder<> B(&startOf(Kernel));
    lowerToSubGroups(Kernel, emitSubGroupGuard(B, /*WholeRows=*/false));
  }
  lowerTogether(Kernel);
  if (C.Chosen == Strategy::PartlyResumable)
    lowerRegions(C.Resumed, Device);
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
  FunctionSet Looping;
  if (Options.Device.has(Quirk::FalseBarriers))
    Looping = findLoopingFunctions(M);
  FunctionSet Varying;
  if (!Meet.empty() || !Looping.empty())
    Varying = findVaryingFunctions(All);
  for (Function *Kernel : Kernels) {
    // Threads that take turns cannot be the lanes of one sub-group.
    bool WillFold = needsFolding(*Kernel, Options.Device);
    TargetEnv Device = Options.Device;
    Device.SubGroups &= !WillFold;

    SmallVector<Meeting> Meetings;
    if (Meet.contains(Kernel))
      Meetings = findMeetings(*Kernel);
    const Meeting *Poll =
        find_if(Meetings, [](const Meeting &M) { return isYield(*M.Call); });
    bool Parks = Options.Resident && Poll != Meetings.end();
    Choice C;
    if (Parks)
      C = {Strategy::Resumable, {*Poll, "may wait for another block"}};
    else if (!Meetings.empty())
      C = Options.ForceResumable
              ? Choice(Strategy::Resumable,
                       {Meetings.front(), "is made resumable on request"})
              : bringTogether(*Kernel, Varying, Device);
    report(*Kernel, C);
    // A resumable kernel's loop is of the right shape by itself, and folding
    // takes its own precautions.
    bool IsAtRisk =
        !WillFold && C.Chosen != Strategy::Resumable && !C.WarpsDiverge &&
        ((Device.has(Quirk::RepeatedLoads) && C.Chosen != Strategy::None &&
          (!C.Resumed.empty() || mayLoseValuesAtBarriers(*Kernel))) ||
         mayGetFalseBarriers(*Kernel, Looping, Varying));
    lowerKernel(*Kernel, C, Device, Parks);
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
