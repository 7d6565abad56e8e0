//===- LastReports.cpp - Failures are reported at the end -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A thread that fails an assertion reports it, which takes loops and atomics.
// Left at each assertion, that code keeps a CPU from running threads as
// vectors, though it hardly ever runs. So the thread only remembers what to
// report:
//
//   if (a) { report(1); return; }      if (a) { what = 1; goto end; }
//   if (b) { report(2); return; }  =>  if (b) { what = 2; goto end; }
//   rest                               rest
//                                      end: if (what) report(what);
//
// The status is then set late, so this is not done where a thread may be
// waiting to see it, or might set another in the meantime.
//
//===----------------------------------------------------------------------===//

#include "Tails.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Promote.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

/// Replaces \p Reports, which call one routine, with one call before \p Return.
static void defer(ArrayRef<CallInst *> Reports, Instruction &Return,
                  function_ref<bool(Value *)> IsAvailable,
                  SmallVectorImpl<AllocaInst *> &Variables) {
  IRBuilder<> Entry(&startOf(*Return.getFunction())), B(Return.getContext());
  // Gives the value that the thread's report had, or zero if it made none.
  auto Remember = [&](function_ref<Value *(CallInst *)> ValueAt,
                      Instruction *Reader) {
    Type *Ty = ValueAt(Reports.front())->getType();
    AllocaInst *Variable = Variables.emplace_back(Entry.CreateAlloca(Ty));
    Entry.SetInsertPoint(
        Entry.CreateStore(Constant::getNullValue(Ty), Variable));
    for (CallInst *Report : Reports)
      IRBuilder<>(Report).CreateStore(ValueAt(Report), Variable);
    return IRBuilder<>(Reader).CreateLoad(Ty, Variable);
  };
  Value *HasFailed = Remember([&](CallInst *) { return B.getTrue(); }, &Return);
  // Intel's vectoriser jumps over a loop that no thread enters, but would run
  // straight code under an empty mask.
  B.SetInsertPoint(&Return);
  Value *Once = B.CreateMul(
      B.CreateZExt(HasFailed, B.getInt32Ty()),
      B.CreateOr(B.CreateNeg(spirv::createOpaqueZero(B, B.getInt32Ty())), 1));
  Instruction *Then =
      SplitBlockAndInsertIfThen(B.CreateIsNotNull(Once), &Return,
                                /*Unreachable=*/false);
  B.SetInsertPoint(insertCountedLoop(Once, *Then).first);
  B.SetCurrentDebugLocation(Reports.front()->getDebugLoc());
  auto *Last = B.Insert(cast<CallInst>(Reports.front()->clone()));
  for (Use &Argument : Last->args()) {
    auto ValueAt = [&](CallInst *Report) {
      return Report->getArgOperand(Argument.getOperandNo());
    };
    auto RegisterAt = [&](CallInst *Report) {
      return matchSpecialRegister(*ValueAt(Report));
    };
    if (std::optional<RegisterRead> Read = RegisterAt(Reports.front());
        Read && all_equal(map_range(Reports, RegisterAt)))
      Argument = IRBuilder<>(Last).Insert(cast<Instruction>(Argument)->clone());
    else if (!IsAvailable(Argument) || !all_equal(map_range(Reports, ValueAt)))
      Argument = Remember(ValueAt, Last);
  }
  for (CallInst *Report : Reports)
    Report->eraseFromParent();
}

static bool deferReports(Function &Kernel) {
  MapVector<Function *, SmallVector<CallInst *>> ByRoutine;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && marks::LastReport.isOn(I))
      ByRoutine[Call->getCalledFunction()].push_back(Call);
  if (ByRoutine.empty())
    return false;
  BasicBlock *End = unifyReturns(Kernel);
  if (!End)
    return true;
  DominatorTree Dominators(Kernel);
  // A value of a masked loop is used outside it only through a phi, so what
  // dominates the end has not changed since the thread failed.
  auto IsAvailable = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return !I || Dominators.dominates(I->getParent(), End);
  };
  Instruction &Return = End->back();
  SmallVector<AllocaInst *> Variables;
  for (ArrayRef<CallInst *> Reports : make_second_range(ByRoutine))
    defer(Reports, Return, IsAvailable, Variables);
  Dominators.recalculate(Kernel);
  promoteVariables(Variables, Dominators);
  return true;
}

bool LastReportsPass::lower(Module &M, ModuleAnalysisManager &) {
  Value *Status = M.getNamedGlobal(StatusVariable);
  if (!Status)
    return false;
  SmallVector<Value *> Reports, Others;
  for (User *U : Status->users()) {
    auto *I = dyn_cast<Instruction>(U);
    (I && marks::LastReport.isOn(*I) ? Reports : Others).push_back(U);
  }
  FunctionSet Urgent = functionsReaching(Others);
  bool Changed = false;
  for (Function *F : functionsReaching(Reports))
    if (isKernel(*F) && !Urgent.contains(F) && !marks::WaitsFor.get(*F))
      Changed |= deferReports(*F);
  return Changed;
}
