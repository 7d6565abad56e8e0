//===- Checks.cpp - The checker's instrumentation -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each access of the program is preceded by checks, and a thread that fails one
// reports it and exits, as it would at a trap. The later stages see only
// branches and exits, so each way of lowering threads can be checked.
//
//===----------------------------------------------------------------------===//

#include "Bounds.h"
#include "Races.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::checks;

static ExtentMap addExtents(Function *&Kernel) {
  SmallVector<Type *> Types(Kernel->getFunctionType()->params());
  size_t Own = Types.size();
  SmallVector<unsigned> Pointers;
  for (Argument &Parameter : Kernel->args())
    if (Parameter.getType()->isPointerTy() && !Parameter.hasByValAttr())
      Pointers.push_back(Parameter.getArgNo());
  Types.append(Pointers.size(), Type::getInt64Ty(Kernel->getContext()));
  Kernel = &changeSignature(
      *Kernel, FunctionType::get(Kernel->getReturnType(), Types, false));
  ExtentMap Extents;
  for (auto [Index, Pointer] : enumerate(Pointers))
    Extents[Kernel->getArg(Pointer)] = Kernel->getArg(Own + Index);
  return Extents;
}

/// Checks split blocks, which must leave the variables in the first.
static void gatherVariables(Function &F) {
  Instruction &Start = startOf(F);
  for (Instruction &I : make_early_inc_range(
           make_range(Start.getIterator(), Start.getParent()->end())))
    if (isa<AllocaInst>(I))
      I.moveBefore(*Start.getParent(), Start.getIterator());
}

/// Whether threads meet in \p L until they find something.
static bool awaitsOthersWork(const Loop &L, const FunctionSet &Meeting) {
  auto Meets = [&](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    return Call &&
           (isMeeting(I) || Meeting.contains(Call->getCalledFunction()));
  };
  if (none_of(L.blocks(), [&](BasicBlock *BB) { return any_of(*BB, Meets); }))
    return false;
  SmallSetVector<Instruction *, 16> Deciding;
  for (BasicBlock *BB : L.blocks())
    if (L.isLoopExiting(BB))
      Deciding.insert(BB->getTerminator());
  for (size_t Next = 0; Next != Deciding.size(); ++Next) {
    if (Deciding[Next]->mayReadFromMemory())
      return true;
    for (Value *Operand : Deciding[Next]->operand_values())
      if (auto *I = dyn_cast<Instruction>(Operand); I && L.contains(I))
        Deciding.insert(I);
  }
  return false;
}

/// Such a loop might wait for ever for a thread that has stopped.
static SmallVector<Instruction *> findWaitingLoops(const KernelFunctions &Own) {
  FunctionSet Meeting = functionsReaching(make_filter_range(
      Own, [](Function *F) { return any_of(instructions(F), isMeeting); }));
  SmallVector<Instruction *> Starts;
  for (Function *F : Own) {
    LoopInfo Loops{DominatorTree(*F)};
    for (Loop *L : Loops.getLoopsInPreorder())
      if (awaitsOthersWork(*L, Meeting))
        Starts.push_back(&*L->getHeader()->getFirstInsertionPt());
  }
  return Starts;
}

static void exitAfterFailure(Instruction &Next) {
  IRBuilder<> B(&Next);
  Value *Status =
      B.CreateLoad(B.getInt32Ty(), getOrCreateStatus(*Next.getModule()));
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateIsNotNull(Status), &Next,
                                             /*Unreachable=*/true));
  emitPTX(B, {ptx::Opcode::Exit});
}

static bool callsFree(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && Callee->getName() == "free" &&
         Call->arg_size() == 1 &&
         Call->getArgOperand(0)->getType()->isIntOrPtrTy() &&
         I.getDataLayout().getTypeSizeInBits(
             Call->getArgOperand(0)->getType()) == 64;
}

static void checkKernel(KernelFunctions &Own, const LoweringOptions &Options) {
  for (Function *F : Own) {
    EliminateUnreachableBlocks(*F);
    gatherVariables(*F);
  }
  ExtentMap Extents = addExtents(Own.front());
  CheckInfo Info = {.Extents = Extents.size()};
  SmallVector<Instruction *> Waiting = findWaitingLoops(Own);
  Sites Table(Info, /*IsAwaited=*/!Waiting.empty());
  Variables Named(Own);
  Allocations Allocated(*Own.front(), Named, Extents, Options);
  std::optional<Races> Order;
  if (Options.Check.Level == CheckLevel::Races && !Named.shared().empty())
    Order.emplace(Own, Table, Named);
  std::optional<Skips> Skipping;
  if (!Order && Skips::suit(Own))
    Skipping.emplace(*Own.front());

  // The kernel is first, since the others may add to it.
  IRBuilder<> B(Own.front()->getContext());
  for (Function *F : Own) {
    Bounds Inside(*F, Table, Allocated, Named, Extents, Options.Check);
    SmallVector<Instruction *> Original(make_pointer_range(instructions(*F)));
    for (Instruction *Start : Waiting)
      if (Start->getFunction() == F)
        exitAfterFailure(*Start);
    // Backwards, so that each split moves few instructions.
    for (Instruction *I : reverse(Original)) {
      if (!I->mayReadOrWriteMemory())
        continue;
      if (callsFree(*I))
        Inside.checkFree(B, cast<CallInst>(*I));
      if (Order)
        Order->prepare(B, *I);
      forEachAccess(B, *I, [&](const Access &A) {
        Inside.check(B, A, Skipping ? &*Skipping : nullptr);
        if (Order)
          Order->check(B, A);
      });
      if (Order)
        Order->synchronize(B, *I);
    }
  }
  if (Order)
    Order->finish(Info);
  if (Skipping)
    Skipping->finish(Table);
  marks::Checks.set(*Own.front(), Info.str());
}

bool InstrumentPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!Options.Check)
    return false;
  if (Options.ABI != KernelABI::Context) {
    refuse(M, "the checker needs --abi=context");
    return false;
  }
  for (KernelFunctions &Own : separateKernels(functionsCalleesFirst(M)))
    checkKernel(Own, Options);
  return true;
}
