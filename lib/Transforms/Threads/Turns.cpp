//===- Turns.cpp - The loop over a work-item's threads --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A work-item runs each of its threads as far as the next barrier, and only
// then waits for the other work-items:
//
//   place = Start
//   do {
//     for (turn = 0; turn != turns; ++turn)
//       reached = the body, from place up to a barrier or the end
//     barrier
//   } while ((place = reached) != End)
//
// The whole block reaches the same barrier, so this needs no scheduler. Each
// turn has its own variables, and among them a frame for the values that live
// across a barrier. A kernel without barriers is only the inner loop, and its
// threads use the same variables one after another.
//
//===----------------------------------------------------------------------===//

#include "Folding.h"
#include "Frame.h"
#include "Strategies.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/TurnVariables.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

/// The number of a kernel's start and of its end. Barriers count from 1.
static constexpr unsigned Outside = 0;

namespace {
/// A loop around all of a kernel but its variables, which has one return.
class OuterLoop {
public:
  /// Starts the loop, with a counter that is 0 at first.
  OuterLoop(Function &Kernel, const Twine &Name);
  /// Ends it just before \p Return.
  void close(ReturnInst &Return, Value *Repeats, Value *NextCount);

  PHINode *Counter;
};

/// The two ends of a kernel that stops at each barrier.
struct Stops {
  /// Goes on from a place, which is yet to be given.
  SwitchInst *Dispatch;
  /// The place at which the thread has stopped.
  PHINode *Reached;
};
} // namespace

OuterLoop::OuterLoop(Function &Kernel, const Twine &Name) {
  BasicBlock &Entry = Kernel.getEntryBlock();
  IRBuilder<> B(&Entry.splitBasicBlock(&startOf(Kernel), Name)->front());
  Counter = B.CreatePHI(B.getInt32Ty(), 2);
  Counter->addIncoming(B.getInt32(0), &Entry);
}

void OuterLoop::close(ReturnInst &Return, Value *Repeats, Value *NextCount) {
  BasicBlock *Latch = Return.getParent();
  BasicBlock *Done = Latch->splitBasicBlock(&Return);
  ReplaceInstWithInst(Latch->getTerminator(),
                      BranchInst::Create(Counter->getParent(), Done, Repeats));
  Counter->addIncoming(NextCount, Latch);
}

/// Leaves in the entry block all the variables, and then only \p Thread.
static void isolateEntry(Function &Kernel, Instruction &Thread) {
  BasicBlock &Entry = Kernel.getEntryBlock();
  BasicBlock *Body = openStart(Kernel);
  for (BasicBlock &BB : drop_begin(Kernel))
    for (Instruction &I : make_early_inc_range(BB))
      if (isa<AllocaInst>(I))
        I.moveBefore(Entry, Entry.end());
  Thread.moveBefore(Entry, Entry.end());
  BranchInst::Create(Body, &Entry);
}

static ReturnInst &joinExits(Function &Kernel) {
  BasicBlock *End = BasicBlock::Create(Kernel.getContext(), "end", &Kernel);
  for (BasicBlock &BB : drop_end(Kernel))
    if (isa<ReturnInst, UnreachableInst>(BB.getTerminator()))
      ReplaceInstWithInst(BB.getTerminator(), BranchInst::Create(End));
  return *ReturnInst::Create(Kernel.getContext(), End);
}

/// Replaces each of \p Barriers with a jump to \p End, and a way back in.
static Stops stopAt(ArrayRef<Instruction *> Barriers, BasicBlock &End) {
  Function &Kernel = *End.getParent();
  // Backwards, so that each split moves few instructions.
  for (Instruction *Barrier : reverse(Barriers))
    Barrier->getParent()->splitBasicBlock(Barrier->getNextNode());
  BlockOrder Order(Kernel);

  IRBuilder<> B(&End.front());
  PHINode *Reached = B.CreatePHI(B.getInt32Ty(), Barriers.size(), "reached");
  for (BasicBlock *Exit : predecessors(&End))
    Reached->addIncoming(B.getInt32(Outside), Exit);

  BasicBlock &Entry = Kernel.getEntryBlock();
  auto *Dispatch =
      SwitchInst::Create(PoisonValue::get(B.getInt32Ty()),
                         Entry.getSingleSuccessor(), Barriers.size());
  ReplaceInstWithInst(Entry.getTerminator(), Dispatch);
  for (auto [Index, Barrier] : enumerate(Barriers)) {
    BasicBlock *BB = Barrier->getParent();
    ConstantInt *Place = B.getInt32(Index + 1);
    Dispatch->addCase(Place, BB->getSingleSuccessor());
    BB->getTerminator()->setSuccessor(0, &End);
    Reached->addIncoming(Place, BB);
    Barrier->eraseFromParent();
  }

  B.SetInsertPoint(&Entry.front());
  AllocaInst *Frame = B.CreateAlloca(B.getInt8Ty(), nullptr, "frame");
  FrameLayout Used = spillToFrame(Kernel, Order, Frame);
  Frame->setAllocatedType(ArrayType::get(B.getInt8Ty(), Used.Size));
  Frame->setAlignment(Used.Alignment);
  if (Frame->use_empty())
    Frame->eraseFromParent();
  return {Dispatch, Reached};
}

/// Returns the number of the turn.
static PHINode &loopOverThreads(ReturnInst &Return, Instruction &Placeholder,
                                Folding Plan) {
  OuterLoop Turns(*Return.getFunction(), "turn");
  IRBuilder<> B(&Placeholder);
  Value *Item = B.CreateTrunc(spirv::readBuiltin(B, "LocalInvocationId", 0U),
                              B.getInt32Ty());
  Value *Thread = B.CreateAdd(
      Item, B.CreateMul(Turns.Counter, B.getInt32(Plan.WorkItems)), "thread");
  replaceInstruction(Placeholder, Thread);

  B.SetInsertPoint(&Return);
  Value *Next = B.CreateAdd(Turns.Counter, B.getInt32(1));
  // Where all take the same number of turns, the device should see that.
  Value *Repeats =
      Plan.Threads % Plan.WorkItems == 0
          ? B.CreateICmpNE(Next, B.getInt32(Plan.turns()))
          : B.CreateICmpULT(Thread, B.getInt32(Plan.Threads - Plan.WorkItems));
  Turns.close(Return, Repeats, Next);
  return *Turns.Counter;
}

static void loopOverBarriers(ReturnInst &Return, Stops Ends) {
  OuterLoop Places(*Return.getFunction(), "place");
  Ends.Dispatch->setCondition(Places.Counter);
  IRBuilder<> B(&Return);
  emitBlockBarrier(B);
  Places.close(Return, B.CreateICmpNE(Ends.Reached, B.getInt32(Outside)),
               Ends.Reached);
}

bool ptx2spv::takeTurns(Function &Kernel, Instruction &Thread, Folding Plan) {
  EliminateUnreachableBlocks(Kernel);
  isolateEntry(Kernel, Thread);
  ReturnInst &Return = joinExits(Kernel);
  SmallVector<Instruction *> Barriers(make_pointer_range(
      make_filter_range(instructions(Kernel), spirv::isBarrier)));
  if (Barriers.empty()) {
    loopOverThreads(Return, Thread, Plan);
    // The kernel may never end.
    EliminateUnreachableBlocks(Kernel);
    return false;
  }

  Stops Ends = stopAt(Barriers, *Return.getParent());
  requestTurnVariables(loopOverThreads(Return, Thread, Plan), Plan.turns());
  loopOverBarriers(Return, Ends);
  return true;
}
