//===- InlineMeetings.cpp - Bringing meetings into the kernel -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Whether threads are together in a function depends on who calls it, and a
// thread can only be suspended where it has no callers. So each function that
// holds a meeting, or calls one that does, is inlined into its kernels. All
// other calls stay.
//
//===----------------------------------------------------------------------===//

#include "Meeting.h"
#include "Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

/// Nested calls multiply, so the growth of a kernel needs a bound.
static constexpr unsigned MaxInlinedInstructions = 1'000'000;

static void inlineInto(Function &Kernel, const FunctionSet &Cooperating) {
  // Taken from the back, so that each split moves few instructions.
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);

  unsigned Inlined = 0;
  while (!Calls.empty()) {
    CallBase *Call = Calls.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    if (!Cooperating.contains(Callee))
      continue;
    Inlined += Callee->getInstructionCount();
    if (Inlined > MaxInlinedInstructions)
      return refuse(Kernel, "inlining the functions that hold barriers and "
                            "warp instructions would add more than " +
                                Twine(MaxInlinedInstructions) +
                                " instructions");
    for (StringRef Note : emulationsOf(*Callee))
      noteEmulation(Kernel, Note);

    InlineFunctionInfo Info;
    InlineResult Result = InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                                         nullptr, /*InsertLifetime=*/false);
    if (!Result.isSuccess())
      return refuse(*Call, Twine("cannot inline a function that holds a "
                                 "barrier or warp instruction: ") +
                               Result.getFailureReason());
    append_range(Calls, Info.InlinedCallSites);
  }
}

bool InlineMeetingsPass::lower(Module &M, ModuleAnalysisManager &) {
  FunctionSet Cooperating = functionsReaching(M, isMeeting);
  SmallVector<Function *> Callees;
  for (Function *F : Cooperating) {
    if (isKernel(*F))
      continue;
    Callees.push_back(F);
    if (Options.Linkable && !F->hasLocalLinkage())
      refuse(*F, "a function that waits for other threads cannot be exported; "
                 "translate it together with its callers");
  }
  if (Callees.empty())
    return false;

  for (Function *F : Cooperating)
    if (isKernel(*F))
      inlineInto(*F, Cooperating);
  if (isRefused(M))
    return true;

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
