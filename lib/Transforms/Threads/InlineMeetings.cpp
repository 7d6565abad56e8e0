//===- InlineMeetings.cpp - Bringing meetings into the kernel -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Whether threads are together in a function depends on who calls it, and a
// thread can only be suspended where it has no callers. So each function that
// holds a meeting, or calls one that does, is inlined into its kernels. So is
// one with a volatile access, before which lanes may have to meet. All other
// calls stay.
//
//===----------------------------------------------------------------------===//

#include "Hazards.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

/// Nested calls multiply, so the growth of a kernel needs a bound.
static constexpr uint64_t MaxInlinedInstructions = 1'000'000;

/// The instructions that inlining adds to each of \p Cooperating.
static DenseMap<Function *, uint64_t> growthOf(Module &M,
                                               const FunctionSet &Cooperating) {
  DenseMap<Function *, uint64_t> Growth;
  for (Function *F : functionsCalleesFirst(M)) {
    if (!Cooperating.contains(F))
      continue;
    uint64_t Size =
        SaturatingAdd<uint64_t>(Growth.lookup(F), F->getInstructionCount());
    for (CallInst *Call : callsOf(*F)) {
      uint64_t &InCaller = Growth[Call->getFunction()];
      InCaller = SaturatingAdd(InCaller, Size);
    }
  }
  return Growth;
}

static void inlineInto(Function &Kernel, const FunctionSet &Cooperating) {
  // Taken from the back, so that each split moves few instructions.
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);

  while (!Calls.empty()) {
    CallBase *Call = Calls.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    if (!Cooperating.contains(Callee))
      continue;
    for (StringRef Note : emulationsOf(*Callee))
      noteEmulation(Kernel, Note);

    InlineFunctionInfo Info;
    InlineResult Result = InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                                         nullptr, /*InsertLifetime=*/false);
    if (!Result.isSuccess())
      return refuse(*Call,
                    Twine("cannot inline a function in which threads may "
                          "wait for each other: ") +
                        Result.getFailureReason());
    append_range(Calls, Info.InlinedCallSites);
  }
}

bool InlineMeetingsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  const RareInstructions &All = RareInstructions::of(M, AM);
  FunctionSet Waiting = functionsReaching(All.select(isMeeting));
  FunctionSet Cooperating = functionsReaching(All.select(mayRelyOnLockstep));
  Cooperating.set_union(Waiting);
  auto IsExported = [&](Function *F) {
    return isExported(*F, Options.Linkable);
  };
  SmallVector<Function *> Callees;
  for (Function *F : Cooperating) {
    if (isKernel(*F))
      continue;
    Callees.push_back(F);
    if (IsExported(F) && Waiting.contains(F))
      refuse(*F, "a function that waits for other threads cannot be exported; "
                 "translate it together with its callers");
  }
  if (Callees.empty())
    return false;

  DenseMap<Function *, uint64_t> Growth = growthOf(M, Cooperating);
  for (Function *F : Cooperating) {
    if (!isKernel(*F) && !IsExported(F))
      continue;
    if (Growth.lookup(F) <= MaxInlinedInstructions)
      inlineInto(*F, Cooperating);
    else
      refuse(*F, "inlining the functions that hold barriers, warp "
                 "instructions and volatile accesses would add more than " +
                     Twine(MaxInlinedInstructions) + " instructions");
  }
  if (isRefused(M))
    return true;

  erase_if(Callees, IsExported);
  for (Function *F : Callees)
    F->dropAllReferences();
  for (Function *F : Callees)
    F->eraseFromParent();
  return true;
}
