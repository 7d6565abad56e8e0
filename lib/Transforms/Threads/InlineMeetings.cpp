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
#include "Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

/// Nested calls multiply, so the growth of a kernel needs a bound.
static constexpr uint64_t MaxInlinedInstructions = 1'000'000;

/// The instructions that inlining adds to each of \p Cooperating. Recursion,
/// which earlier passes remove, would leave a function out.
static DenseMap<Function *, uint64_t> growthOf(const FunctionSet &Cooperating) {
  DenseMap<Function *, unsigned> CallsLeft;
  auto ForEachCaller = [](Function &F, auto Visit) {
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallInst>(U))
        Visit(Call->getFunction());
  };
  for (Function *F : Cooperating)
    ForEachCaller(*F, [&](Function *Caller) { ++CallsLeft[Caller]; });

  SmallVector<Function *> Ready;
  copy_if(Cooperating, std::back_inserter(Ready),
          [&](Function *F) { return !CallsLeft.contains(F); });
  DenseMap<Function *, uint64_t> SoFar, Growth;
  while (!Ready.empty()) {
    Function *F = Ready.pop_back_val();
    Growth[F] = std::min(SoFar.lookup(F), MaxInlinedInstructions + 1);
    uint64_t Size = Growth[F] + F->getInstructionCount();
    ForEachCaller(*F, [&](Function *Caller) {
      SoFar[Caller] += Size;
      if (--CallsLeft[Caller] == 0)
        Ready.push_back(Caller);
    });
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
  const Census &All = Census::of(M, AM);
  FunctionSet Waiting = functionsRunning(All.select(isMeeting));
  FunctionSet Cooperating = functionsRunning(All.select(mayRelyOnLockstep));
  Cooperating.set_union(Waiting);
  auto IsExported = [&](Function *F) {
    return Options.Linkable && !F->hasLocalLinkage();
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

  DenseMap<Function *, uint64_t> Growth = growthOf(Cooperating);
  for (Function *F : Cooperating) {
    if (!isKernel(*F) && !IsExported(F))
      continue;
    if (Growth.contains(F) && Growth[F] <= MaxInlinedInstructions)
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
  for (Function *F : Callees) {
    // Only lists such as llvm.used can still name it.
    F->removeDeadConstantUsers();
    if (F->use_empty())
      F->eraseFromParent();
    else
      new UnreachableInst(M.getContext(),
                          BasicBlock::Create(M.getContext(), "", F));
  }
  return true;
}
