//===- Linearize.cpp - One path through a region --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The region's blocks are put in the order in which a warp passes them, and cut
// into stretches at each meeting. The whole block passes every stretch, and
// each thread has a place that says where it really is:
//
//   if (c) { A; meet; B }  C        place = c ? a : next
//                              =>   if (place == a) A
//                                   meet
//                                   if (place == a) { B; place = next }
//                                   if (place == next) C
//
// Branches within a stretch stay as they are, so code without meetings costs
// nothing more. A loop that holds a meeting goes round while any thread is in
// it. This is partial control-flow linearisation (Moll and Hack, PLDI 2018),
// with meetings in place of vector instructions.
//
// The blocks that all threads run form the spine. What is safe to compute there
// is moved there, so that devices still see which values are uniform or
// consecutive. Other values cross from stretch to stretch in variables.
//
//===----------------------------------------------------------------------===//

#include "Linearize.h"
#include "Spine.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr unsigned MaxUniformTestSize = 64;

static BlockSet blocksOf(const Region &R) {
  return blocksBetween(R.Entry->getSingleSuccessor(), R.Exit);
}

static bool isMeetingBlock(BasicBlock &BB) { return isMeeting(BB.front()); }

/// Gives the meetings of \p BB blocks of their own, which also hold what any
/// thread may compute between two of them.
static void isolateMeetings(BasicBlock &BB) {
  SmallVector<Instruction *> Cuts;
  Instruction *Last = nullptr;
  for (Instruction &I : BB) {
    if (isMeeting(I)) {
      if (!Last)
        Cuts.push_back(&I);
      Last = &I;
    } else if (Last && !Spine::canHold(I)) {
      Cuts.push_back(std::exchange(Last, nullptr)->getNextNode());
    }
  }
  // Backwards, so that each split moves few instructions.
  for (Instruction *Cut : reverse(Cuts))
    BB.splitBasicBlock(Cut);
}

/// Gives \p L one way in, and one way round, by a block that is in no inner
/// loop and so comes last.
static void normalize(Loop &L, DominatorTree &Dominators, LoopInfo &Loops) {
  BasicBlock *Header = L.getHeader();
  for (bool IsInside : {false, true}) {
    SmallVector<BasicBlock *, 2> From;
    copy_if(predecessors(Header), std::back_inserter(From),
            [&](BasicBlock *BB) { return L.contains(BB) == IsInside; });
    if (From.size() > 1 || (IsInside && Loops.getLoopFor(From.front()) != &L))
      SplitBlockPredecessors(
          Header,
          SmallSetVector<BasicBlock *, 2>(From.begin(), From.end())
              .getArrayRef(),
          "", &Dominators, &Loops);
  }
}

/// Gives \p M, which every thread now reaches, its meaning among those that are
/// \p Present.
static void mask(const Meeting &M, Value *Present) {
  IRBuilder<> B(M.Call);
  if (M.passesValue())
    M.setValue(B.CreateSelect(
        Present, M.value(),
        B.getInt32(M.Kind == MeetingKind::UnsignedMin ? ~0U : 0)));
  if (!M.isWithinWarp())
    return;
  if (M.Kind == MeetingKind::Shuffle && !isa<Constant>(M.operand()))
    M.setOperand(B.CreateSelect(Present, M.operand(), B.getInt32(0)));

  // A constant mask names at least the lanes that are present.
  Value *Lanes = isa<Constant>(M.members()) ? nullptr : M.members();
  M.setMembers(B.getInt32(~0U));
  if (M.Kind == MeetingKind::Match || (Lanes && M.isReduction())) {
    Value *Here =
        emitMeeting(B, MeetingKind::Ballot, M.describe(), M.members(), Present);
    Lanes = Lanes ? B.CreateAnd(Lanes, Here) : Here;
  }
  if (Lanes && M.isReduction()) {
    M.setMembers(B.CreateSelect(Present, Lanes, B.getInt32(0)));
  } else if (Lanes &&
             (M.Kind == MeetingKind::Ballot || M.Kind == MeetingKind::Match)) {
    B.SetInsertPoint(M.Call->getNextNode());
    Value *Own = B.Insert(BinaryOperator::CreateAnd(M.Call, Lanes));
    M.Call->replaceUsesWithIf(Own, [&](Use &U) { return U.getUser() != Own; });
  }
}

namespace {
/// A loop with meetings, while its blocks are being laid out.
struct OpenLoop {
  Loop *Original;
  /// In the spine: where each turn starts, and where the threads go on after.
  BasicBlock *Top, *After;
  BasicBlock *Latch;
};

/// A loop's only exit, which all threads would take in the same turn.
struct UniformTest {
  Value *Condition;
  bool StaysIfTrue;
};

class Linearizer {
public:
  explicit Linearizer(Function &Kernel)
      : Kernel(Kernel), Values(Kernel), B(Kernel.getContext()) {}

  void run(ArrayRef<Region> Regions, ArrayRef<BasicBlock *> Tails,
           const BlockDivergence &Differing);

private:
  void prepareLoops(ArrayRef<Region> Regions);
  void findUniformTests(const BlockSet &InRegions,
                        const BlockDivergence &Differing);
  void layOut(const Region &R, ArrayRef<BasicBlock *> Blocks);
  void endStretch();
  void leave(BasicBlock &From, BasicBlock *To, IRBuilderBase &At);
  void addMeetings(BasicBlock &BB);
  void open(Loop &L);
  void close();

  BasicBlock *newBlock(const Twine &Name = "") {
    return BasicBlock::Create(Kernel.getContext(), Name, &Kernel);
  }
  ConstantInt *placeOf(const BasicBlock *BB) {
    return B.getInt32(Places.try_emplace(BB, Places.size() + 1).first->second);
  }
  Value *isAt(const BasicBlock *BB) {
    return B.CreateICmpEQ(B.CreateLoad(B.getInt32Ty(), Place), placeOf(BB));
  }
  Value *isAnyAt(const BasicBlock *BB) {
    return B.CreateIsNotNull(
        emitMeeting(B, MeetingKind::Any, "a loop", nullptr, isAt(BB)));
  }
  Loop *loopHeadedBy(const BasicBlock *BB) const {
    Loop *L = Loops.getLoopFor(BB);
    return WithMeetings.contains(L) && L->getHeader() == BB ? L : nullptr;
  }

  Function &Kernel;
  Spine Values;
  /// At the end of the spine so far.
  IRBuilder<> B;
  DominatorTree Dominators;
  LoopInfo Loops;
  SmallSetVector<Loop *, 4> WithMeetings;
  DenseMap<Loop *, UniformTest> UniformTests;
  /// For each such loop, the block before it and the last one within.
  DenseMap<Loop *, std::pair<BasicBlock *, BasicBlock *>> Ends;
  /// The blocks of the tails that start right after a block.
  DenseMap<BasicBlock *, SmallVector<BasicBlock *, 0>> TailsAfter;

  AllocaInst *Place = nullptr;
  DenseMap<const BasicBlock *, unsigned> Places;
  /// The blocks that an earlier stretch leads to.
  SmallPtrSet<BasicBlock *, 16> Awaited;
  BlockSet Stretch;
  SmallVector<OpenLoop> Open;
  SmallVector<BasicBlock *> Dispatches;
};
} // namespace

void Linearizer::prepareLoops(ArrayRef<Region> Regions) {
  Dominators.recalculate(Kernel);
  Loops.analyze(Dominators);
  for (const Region &R : Regions) {
    BlockSet Blocks = blocksOf(R);
    for (BasicBlock *BB : Blocks)
      if (isMeetingBlock(*BB))
        for (Loop *L = Loops.getLoopFor(BB);
             L && Blocks.contains(L->getHeader()) && WithMeetings.insert(L);)
          L = L->getParentLoop();
  }
  for (Loop *L : WithMeetings)
    normalize(*L, Dominators, Loops);
  for (Loop *L : WithMeetings) {
    Ends[L] = {L->getLoopPredecessor(), L->getLoopLatch()};
    // A thread that has left a loop keeps its values while others go round.
    if (!WithMeetings.contains(L->getParentLoop()))
      formLCSSARecursively(*L, Dominators, &Loops, nullptr);
  }
}

void Linearizer::findUniformTests(const BlockSet &InRegions,
                                  const BlockDivergence &Differing) {
  // Whether every thread has one value for Root, even one that is not there.
  auto IsSameForAll = [&](Value *Root) {
    SmallSetVector<Value *, 16> Needed;
    Needed.insert(Root);
    for (size_t Next = 0; Next != Needed.size(); ++Next) {
      auto *I = dyn_cast<Instruction>(Needed[Next]);
      if (Differing.contains(Needed[Next]) || Next == MaxUniformTestSize)
        return false;
      if (!I)
        continue;
      BasicBlock *BB = I->getParent();
      if (InRegions.contains(BB)
              ? !(isa<PHINode>(I) ? loopHeadedBy(BB) != nullptr
                                  : Spine::canHold(*I))
              : Differing.controls(BB))
        return false;
      // The phis that were made here are not known to Differing.
      if (InRegions.contains(BB) || isa<PHINode>(I))
        Needed.insert(I->value_op_begin(), I->value_op_end());
    }
    return true;
  };
  for (Loop *L : WithMeetings) {
    BasicBlock *Exiting = L->getExitingBlock();
    auto *Test =
        Exiting ? dyn_cast<BranchInst>(Exiting->getTerminator()) : nullptr;
    if (Test && Loops.getLoopFor(Exiting) == L &&
        Dominators.dominates(Exiting, L->getLoopLatch()) &&
        IsSameForAll(Test->getCondition()))
      UniformTests[L] = {Test->getCondition(),
                         L->contains(Test->getSuccessor(0))};
  }
}

/// Records at \p At that the thread goes from this stretch to \p To, which is
/// null if it returns.
void Linearizer::leave(BasicBlock &From, BasicBlock *To, IRBuilderBase &At) {
  Awaited.insert(To);
  // A thread keeps its place from the top of a block through its meetings.
  if (From.getSingleSuccessor() && isMeetingBlock(*To) &&
      Awaited.contains(&From) && none_of(predecessors(&From), [&](auto *BB) {
        return Stretch.contains(BB);
      }))
    Places[To] = placeOf(&From)->getZExtValue();
  else
    At.CreateStore(placeOf(To), Place);
}

/// Lets the threads whose place is in the stretch run until they leave it.
void Linearizer::endStretch() {
  if (Stretch.empty())
    return;
  BasicBlock *Top = B.GetInsertBlock(), *End = newBlock("stretch.end");
  if (none_of(Stretch, [&](BasicBlock *BB) { return Awaited.contains(BB); })) {
    B.CreateBr(Stretch.front());
  } else {
    SwitchInst *Dispatch =
        B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Place), End);
    for (BasicBlock *BB : Stretch)
      if (Awaited.contains(BB))
        Dispatch->addCase(placeOf(BB), BB);
    Dispatches.push_back(Top);
  }

  for (BasicBlock *BB : Stretch) {
    Values.addGuarded(*BB, *Top);
    for (BasicBlock *To : successors(BB))
      if (!Stretch.contains(To) && !loopHeadedBy(To))
        Values.demotePhis(*To);
  }
  SmallDenseMap<BasicBlock *, BasicBlock *> WaysOut;
  for (BasicBlock *BB : Stretch) {
    Instruction *Jump = BB->getTerminator();
    if (BasicBlock *To = BB->getSingleSuccessor();
        Jump->getNumSuccessors() < 2 && !Stretch.contains(To)) {
      IRBuilder<> At(Jump);
      leave(*BB, To, At);
      replaceInstruction(*Jump, At.CreateBr(End));
      continue;
    }
    for (unsigned Index : seq(Jump->getNumSuccessors())) {
      BasicBlock *To = Jump->getSuccessor(Index);
      if (Stretch.contains(To))
        continue;
      BasicBlock *&WayOut = WaysOut[To];
      if (!WayOut) {
        IRBuilder<> At(WayOut = newBlock());
        leave(*BB, To, At);
        At.CreateBr(End);
      }
      Jump->setSuccessor(Index, WayOut);
    }
  }
  Stretch.clear();
  B.SetInsertPoint(End);
}

void Linearizer::addMeetings(BasicBlock &BB) {
  endStretch();
  Value *Present = isAt(&BB);
  B.CreateBr(&BB);
  SmallVector<Meeting> Meetings;
  for (Instruction &I : BB)
    if (std::optional<Meeting> M = Meeting::match(I))
      Meetings.push_back(*M);
  for (const Meeting &M : Meetings)
    mask(M, Present);

  BasicBlock *Rest = BB.getSingleSuccessor();
  Places[Rest] = placeOf(&BB)->getZExtValue();
  Awaited.insert(Rest);
  BB.getTerminator()->eraseFromParent();
  B.SetInsertPoint(&BB);
}

void Linearizer::open(Loop &L) {
  endStretch();
  auto [Before, Latch] = Ends[&L];
  BasicBlock *Header = L.getHeader(), *Above = B.GetInsertBlock();
  BasicBlock *Top = newBlock("turn"), *After = newBlock("turn.end");
  B.CreateCondBr(isAnyAt(Header), Top, After);
  // The threads in the loop are all in one turn, so they share its phis.
  Top->splice(Top->end(), Header, Header->begin(), Header->getFirstNonPHIIt());
  Top->replacePhiUsesWith(Before, Above);
  B.SetInsertPoint(Top);
  Open.push_back({&L, Top, After, Latch});
}

void Linearizer::close() {
  endStretch();
  auto [L, Top, After, Latch] = Open.pop_back_val();
  Top->replacePhiUsesWith(Latch, B.GetInsertBlock());
  if (auto Test = UniformTests.find(L); Test == UniformTests.end())
    B.CreateCondBr(isAnyAt(L->getHeader()), Top, After);
  else if (Test->second.StaysIfTrue)
    B.CreateCondBr(Test->second.Condition, Top, After);
  else
    B.CreateCondBr(Test->second.Condition, After, Top);
  B.SetInsertPoint(After);
}

void Linearizer::layOut(const Region &R, ArrayRef<BasicBlock *> Blocks) {
  R.Entry->getTerminator()->eraseFromParent();
  B.SetInsertPoint(R.Entry);
  for (BasicBlock *BB : Blocks) {
    if (Loop *L = loopHeadedBy(BB))
      open(*L);
    Values.setScope(*BB, Open.empty() ? *R.Entry : *Open.back().Top);
    if (isMeetingBlock(*BB)) {
      addMeetings(*BB);
      continue;
    }
    Stretch.insert(BB);
    ArrayRef<BasicBlock *> Tails = TailsAfter[BB];
    Stretch.insert(Tails.begin(), Tails.end());
    while (!Open.empty() && Open.back().Latch == BB)
      close();
  }
  assert(Open.empty() && "a loop's latch is not its last block");
  endStretch();
  if (!R.Exit) {
    B.CreateRetVoid();
    return;
  }
  Values.setScope(*R.Exit, *R.Entry);
  B.CreateBr(R.Exit);
}

void Linearizer::run(ArrayRef<Region> Regions, ArrayRef<BasicBlock *> Tails,
                     const BlockDivergence &Differing) {
  for (const Region &R : Regions)
    for (BasicBlock *BB : blocksOf(R))
      isolateMeetings(*BB);
  prepareLoops(Regions);

  SmallPtrSet<BasicBlock *, 16> InTails;
  for (BasicBlock *Tail : Tails)
    for (BasicBlock *BB : blocksBetween(Tail, nullptr))
      if (!isa<ReturnInst>(BB->getTerminator())) {
        InTails.insert(BB);
        TailsAfter[Tail->getUniquePredecessor()].push_back(BB);
      }
  BlockOrder Order(Kernel);
  BlockSet InRegions;
  SmallVector<SmallVector<BasicBlock *>> Ordered;
  for (const Region &R : Regions) {
    SmallVector<BasicBlock *> &Blocks =
        Ordered.emplace_back(blocksOf(R).getArrayRef());
    InRegions.insert(Blocks.begin(), Blocks.end());
    erase_if(Blocks, [&](BasicBlock *BB) { return InTails.contains(BB); });
    sort(Blocks, [&](BasicBlock *X, BasicBlock *Y) {
      return Order.position(X) < Order.position(Y);
    });
  }
  findUniformTests(InRegions, Differing);

  Place = Values.createVariable(B.getInt32Ty(), "place");
  for (auto [R, Blocks] : zip(Regions, Ordered))
    layOut(R, Blocks);
  Values.repair();
  for (BasicBlock *Dispatch : Dispatches)
    ConstantFoldTerminator(Dispatch);
}

void ptx2spv::linearize(Function &Kernel, ArrayRef<Region> Regions,
                        ArrayRef<BasicBlock *> Tails,
                        const BlockDivergence &Differing) {
  Linearizer(Kernel).run(Regions, Tails, Differing);
}
