//===- JointWaits.cpp - Waits that are barriers ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In a pipeline whose warps have no roles, the whole block waits for the same
// mbarrier. Asynchronous work is done at once, so when every thread has come to
// that wait, none is left to end it:
//
//   while (!isOver(load word))   =>   bar.sync
//     yield                           if (!isOver(load word)) status = deadlock
//
//===----------------------------------------------------------------------===//

#include "JointWaits.h"
#include "Maskable.h"
#include "Origin.h"
#include "Uniformity.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

/// Gives a \p Loop of one block a single way in, where threads are together
/// again after a branch.
static void joinEntries(BasicBlock *Loop) {
  SmallSetVector<BasicBlock *, 4> Entries(pred_begin(Loop), pred_end(Loop));
  if (Entries.remove(Loop) && Entries.size() > 1)
    SplitBlockPredecessors(Loop, Entries.getArrayRef(), ".entry");
}

/// Whether \p Yield is in a loop of one block that all threads enter, and which
/// gives them all the same answer from one load.
static bool isJointWait(const Meeting &Yield, const BlockDivergence &Block) {
  BasicBlock *Loop = Yield.Call->getParent();
  auto *Branch = dyn_cast<BranchInst>(Loop->getTerminator());
  if (!Branch || !Branch->isConditional() || count(successors(Loop), Loop) != 1)
    return false;
  auto Differs = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return Block.contains(V) && (!I || I->getParent() != Loop);
  };
  for (BasicBlock *Before : predecessors(Loop))
    if (Before != Loop &&
        (Block.controls(Before) ||
         any_of(Before->getTerminator()->operand_values(), Differs)))
      return false;

  unsigned Loads = 0;
  for (Instruction &I : *Loop) {
    if (&I == Yield.Call || (&I == Yield.operand() && I.hasOneUse()))
      continue;
    auto *Load = dyn_cast<LoadInst>(&I);
    if (Load && (!Load->isAtomic() || Load->isVolatile() ||
                 originOf(Load->getPointerOperand()).In != Memory::Shared))
      return false;
    if (isa<PHINode, CallInst>(I) || (!Load && I.mayReadOrWriteMemory()) ||
        any_of(I.operand_values(), Differs))
      return false;
    Loads += Load != nullptr;
  }
  return Loads == 1;
}

static void replaceWait(const Meeting &Yield) {
  BasicBlock *Loop = Yield.Call->getParent();
  auto *Branch = cast<BranchInst>(Loop->getTerminator());
  BasicBlock *Rest = Branch->getSuccessor(Branch->getSuccessor(0) == Loop);
  IRBuilder<> B(Yield.Call);
  emitMeeting(B, MeetingKind::Barrier, "the loop that polls memory");

  BasicBlock *Stuck =
      BasicBlock::Create(Loop->getContext(), "stuck", Loop->getParent(), Rest);
  B.SetInsertPoint(Stuck);
  emitStatus(B, Status::Deadlock);
  B.CreateBr(Rest);
  Loop->removePredecessor(Loop);
  Branch->replaceSuccessorWith(Loop, Stuck);
  for (PHINode &Phi : Rest->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Loop), Stuck);
  Yield.replaceWith(nullptr);
}

void ptx2spv::replaceJointWaits(Function &Kernel, const FunctionSet &Varying) {
  SmallVector<Meeting> Meetings = findMeetings(Kernel);
  auto Yields = to_vector(make_filter_range(
      Meetings, [](const Meeting &M) { return M.Kind == MeetingKind::Yield; }));
  if (Yields.empty())
    return;
  for (const Meeting &Yield : Yields)
    joinEntries(Yield.Call->getParent());
  PostDominatorTree PostDominators(Kernel);
  BlockDivergence Block(Kernel, PostDominators, Varying);
  if (!all_of(Yields, [&](const Meeting &M) { return isJointWait(M, Block); }))
    return;

  // No thread may be held before a wait by one that has passed it.
  WarpDivergence Warp(Kernel, PostDominators, Varying, Block,
                      hasWholeRows(Kernel));
  auto MayStraddle = [&](const Meeting &M) {
    BasicBlock *BB = M.Call->getParent();
    if (M.isWithinWarp())
      return Warp.controls(BB) || !Warp.splitsIntoTiles(M);
    return M.Kind != MeetingKind::Yield &&
           (Block.controls(BB) || !isForWholeBlock(M, Block));
  };
  if (none_of(Meetings, MayStraddle))
    for_each(Yields, replaceWait);
}
