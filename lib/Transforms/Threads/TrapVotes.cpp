//===- TrapVotes.cpp - Masks only for blocks that have trapped ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One `assert` puts all the code after it under masks, though it hardly ever
// fails. In a small kernel the block votes on that, and only a copy of the rest
// needs masks:
//
//   if (c) { fail; return; }      if (c) fail;
//   rest                     =>   if (no thread has failed) rest
//                                 else if (!c) rest
//
// The vote is at the first place after the trap where the block is together.
//
//===----------------------------------------------------------------------===//

#include "TrapVotes.h"
#include "Tails.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

/// In instructions. A device compiles so few in no time that a user would see.
static constexpr size_t MaxCopied = 1000;

namespace {
/// One side of a branch, on which every thread traps.
struct Trap {
  BranchInst *Branch;
  unsigned Side;
  BasicBlock *Start;

  BasicBlock *fork() const { return Branch->getParent(); }
  BasicBlock *otherSide() const { return Branch->getSuccessor(1 - Side); }
};
/// The traps that are voted on before each block. The blocks are in the order
/// in which they run, so that no vote copies a later one.
using Votes = MapVector<BasicBlock *, SmallVector<Trap, 1>>;
} // namespace

static SmallVector<Trap> findTraps(Function &Kernel, const BasicBlock *Return) {
  auto OnlyReturns = [&](BasicBlock *BB) {
    return BB == Return ||
           (BB->size() == 1 && BB->getSingleSuccessor() == Return);
  };
  BlockSet Failing;
  if (Value *Status = Kernel.getParent()->getNamedGlobal(StatusVariable))
    for (User *U : Status->users())
      if (auto *Set = dyn_cast<Instruction>(U);
          Set && Set->getFunction() == &Kernel &&
          (isa<AtomicCmpXchgInst>(Set) || marks::LastReport.isOn(*Set)) &&
          !holdsMeeting(Set->getParent()))
        if (BasicBlock *Exit = Set->getParent()->getSingleSuccessor();
            Exit && OnlyReturns(Exit))
          Failing.insert(Set->getParent());
  auto Fails = [&](BasicBlock *BB) { return Failing.contains(BB); };
  for (size_t Next = 0; Next != Failing.size(); ++Next)
    for (BasicBlock *From : predecessors(Failing[Next]))
      if (all_of(successors(From), Fails) && !holdsMeeting(From))
        Failing.insert(From);

  SmallVector<Trap> Traps;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Kernel))
    if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        Branch && Branch->isConditional() && !Fails(BB))
      for (unsigned Side : {0, 1})
        if (Fails(Branch->getSuccessor(Side)))
          Traps.push_back({Branch, Side, Branch->getSuccessor(Side)});
  return Traps;
}

/// Plans the votes in a kernel whose edges to \p Traps are hidden. There are
/// none if it needs masks anyway, or if one would be in a loop.
static Votes planVotes(Function &Kernel, const FunctionSet &Varying,
                       ArrayRef<Trap> Traps) {
  PostDominatorTree PostDominators(Kernel);
  BlockDivergence Differing(Kernel, PostDominators, Varying);
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  BlockSet Leading;
  for (const Meeting &M : findMeetings(Kernel)) {
    BasicBlock *BB = M.Call->getParent();
    if (Differing.controls(BB) ||
        (!M.isWithinWarp() && !isForWholeBlock(M, Differing)))
      return {};
    Leading.insert(BB);
  }
  addBlocksLeadingTo(Leading);

  Votes Planned;
  for (const Trap &T : Traps) {
    if (!Leading.contains(T.otherSide()))
      continue;
    const DomTreeNode *Join = PostDominators[T.otherSide()];
    while (Differing.controls(Join->getBlock()))
      Join = Join->getIDom();
    BasicBlock *At = Join->getBlock();
    // The thread that traps must skip no value that is needed after the vote.
    if (!At || Loops.getLoopFor(T.fork()) ||
        Loops.getLoopDepth(At) > unsigned(Loops.isLoopHeader(At)) ||
        !Dominators.dominates(Dominators[At]->getIDom()->getBlock(), T.fork()))
      return {};
    Planned[At].push_back(T);
  }
  return Planned;
}

/// Makes the threads that enter \p At, and those of \p Traps, vote first.
static void addVote(BasicBlock &At, ArrayRef<BasicBlock *> Entries,
                    ArrayRef<Trap> Traps, BasicBlock *Return) {
  BasicBlock *Vote = SplitBlockPredecessors(&At, Entries, ".vote");
  IRBuilder<> B(Vote->getTerminator());
  PHINode *Failed = B.CreatePHI(B.getInt1Ty(), 2, "failed");
  for (BasicBlock *From : predecessors(Vote))
    Failed->addIncoming(B.getFalse(), From);
  for (const Trap &T : Traps)
    for (BasicBlock *BB : blocksBetween(
             copyTail({T.fork(), blocksBetween(T.Start, Return)}), Return)) {
      if (BB->getSingleSuccessor() != Return)
        continue;
      BB->getTerminator()->setSuccessor(0, Vote);
      for (PHINode &Phi : Vote->phis())
        Phi.addIncoming(&Phi == Failed ? B.getTrue()
                                       : Constant::getNullValue(Phi.getType()),
                        BB);
    }
  Value *Any =
      emitMeeting(B, MeetingKind::Any, "the test for a trap", nullptr, Failed);
  Value *SomeFailed = B.CreateIsNotNull(Any);
  BasicBlock *Rare =
      BasicBlock::Create(B.getContext(), "trapped", At.getParent());
  ReplaceInstWithInst(Vote->getTerminator(),
                      BranchInst::Create(Rare, &At, SomeFailed));
  BranchInst::Create(Return, &At, Failed, Rare);
  for (PHINode &Phi : At.phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Vote), Rare);
  copyTail({Rare, blocksBetween(&At, Return)});
}

bool ptx2spv::voteOnTraps(Function &Kernel, const FunctionSet &Varying) {
  BasicBlock *Return = unifyReturns(Kernel);
  SmallVector<Trap> Traps = findTraps(Kernel, Return);
  size_t Size = Kernel.getInstructionCount();
  if (!Return || Traps.empty() || Size > MaxCopied)
    return false;
  for (const Trap &T : Traps)
    T.Branch->setSuccessor(T.Side, T.otherSide());
  Votes Planned = planVotes(Kernel, Varying, Traps);
  for (const Trap &T : Traps)
    T.Branch->setSuccessor(T.Side, T.Start);
  if (Planned.empty() || Planned.size() * Size > MaxCopied)
    return false;

  DominatorTree Dominators(Kernel);
  SmallVector<BlockSet> Entries;
  for (BasicBlock *At : make_first_range(Planned)) {
    Entries.emplace_back();
    for (BasicBlock *From : predecessors(At))
      if (!Dominators.dominates(At, From))
        Entries.back().insert(From);
  }
  for (auto [Vote, From] : zip_equal(Planned, Entries))
    addVote(*Vote.first, From.getArrayRef(), Vote.second, Return);
  EliminateUnreachableBlocks(Kernel);
  return true;
}
