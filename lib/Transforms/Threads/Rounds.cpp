//===- Rounds.cpp - The loop that resumes threads -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ordinarily each thread resumes itself, in a loop whose barriers all reach:
//
//   do {
//     if (runnable(thread)) resume(frame, mailbox)
//     barrier;  each warp's first lane completes the warp's meetings
//     barrier;  the first thread completes the barriers
//     barrier
//   } while (state == Running)
//
// On a CPU one work-item may do all that for a region, as StandIn.cpp shows.
//
// In a resident grid, shared and private memory outlast a launch. So a block is
// parked by leaving the loop, and the next launch simply enters it again.
//
//===----------------------------------------------------------------------===//

#include "Rounds.h"
#include "StandIn.h"
#include "Strategies.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// Replaces one call.
class RoundsBuilder : IRBuilder<> {
public:
  RoundsBuilder(const Resumption &R, Value *State, bool Parks = false);
  ~RoundsBuilder() { R.Call->eraseFromParent(); }

  void emitForEachThread();
  void emitForFirstThread(Value *Records);

private:
  BasicBlock *newBlock(StringRef Name) {
    return BasicBlock::Create(getContext(), Name, &Kernel, Done);
  }
  Value *allocate(const FrameLayout &Layout, const Twine &Name);
  Value *hasOutcome(Outcome O);
  Value *status() { return getOrCreateStatus(*Kernel.getParent()); }
  Value *pass() { return readHiddenArgument(*this, HiddenArgument::Pass); }
  void start();
  /// Gives whether that was the last round.
  Value *endRound();
  void endIfStuck(BasicBlock *Otherwise);

  const Resumption &R;
  Function &Kernel;
  Value *State, *Thread = nullptr;
  bool Parks;
  BasicBlock *Done;
};
} // namespace

RoundsBuilder::RoundsBuilder(const Resumption &R, Value *State, bool Parks)
    : IRBuilder(R.Call->getContext()), R(R), Kernel(*R.Call->getFunction()),
      State(State), Parks(Parks) {
  BasicBlock *Start = R.Call->getParent();
  Done = Start->splitBasicBlock(R.Call, "done");
  Start->getTerminator()->eraseFromParent();
  SetInsertPoint(Start);
  locateAtStart(*this);
}

Value *RoundsBuilder::allocate(const FrameLayout &Layout, const Twine &Name) {
  if (!Layout.Size)
    return ConstantPointerNull::get(getPtrTy());
  return new AllocaInst(
      ArrayType::get(getInt32Ty(), divideCeil(Layout.Size, 4)), 0, nullptr,
      Layout.Alignment, Name, Kernel.getEntryBlock().begin());
}

Value *RoundsBuilder::hasOutcome(Outcome O) {
  static_assert(offsetof(BlockState, State) == 0);
  return CreateICmpEQ(CreateLoad(getInt32Ty(), State), getInt32(uint32_t(O)));
}

void RoundsBuilder::start() {
  Thread = readThreadIndex(*this);
  Value *Threads = readBlockSize(*this);
  if (Parks)
    callDeviceLib(*this, "start_pass", getVoidTy(),
                  {State, Thread, Threads, pass()});
  else
    callDeviceLib(*this, "start_thread", getVoidTy(), {State, Thread, Threads});
  emitBlockBarrier(*this);
}

Value *RoundsBuilder::endRound() {
  if (!Parks) {
    callDeviceLib(*this, "schedule_block", getVoidTy(),
                  {State, Thread, status()});
    emitBlockBarrier(*this);
    return hasOutcome(Outcome::Finished);
  }
  Value *Grid =
      CreateIntToPtr(readHiddenArgument(*this, HiddenArgument::Progress),
                     getPtrTy(nvvm::Global));
  callDeviceLib(*this, "schedule_or_park", getVoidTy(),
                {State, Thread, status(), Grid, pass()});
  emitBlockBarrier(*this);
  return CreateOr({hasOutcome(Outcome::Finished), hasOutcome(Outcome::Parked)});
}

void RoundsBuilder::endIfStuck(BasicBlock *Otherwise) {
  BasicBlock *Stuck = newBlock("stuck");
  emitBlockBarrier(*this);
  CreateCondBr(hasOutcome(Outcome::Stuck), Stuck, Otherwise);
  SetInsertPoint(Stuck);
  // If a trap is the cause, the status stays that of the trap.
  emitStatus(*this, Status::Deadlock);
  CreateRetVoid();
}

void RoundsBuilder::emitForEachThread() {
  BasicBlock *Round = newBlock("round"), *Run = newBlock("run"),
             *Meet = newBlock("meet"), *Schedule = newBlock("schedule");
  SmallVector<Value *> Arguments(R.Call->args());
  Arguments.append({allocate(R.Frame, "frame"), allocate(R.Locals, "locals")});
  start();
  CreateBr(Round);

  SetInsertPoint(Round);
  CreateCondBr(
      callDeviceLib(*this, "is_runnable", getInt1Ty(), {State, Thread}), Run,
      Meet);
  SetInsertPoint(Run);
  Arguments.push_back(
      callDeviceLib(*this, "mailbox_of", State->getType(), {State, Thread}));
  Arguments.push_back(CreateAnd(Thread, WarpSize - 1));
  CreateCall(R.Resume, Arguments);
  CreateBr(Meet);

  // The loop has two exits with barriers between them, which makes PoCL use the
  // barrier lowering that can compile it; see BarrierQuirks.cpp.
  SetInsertPoint(Meet);
  endIfStuck(Schedule);
  SetInsertPoint(Schedule);
  callDeviceLib(*this, "schedule_warp", getVoidTy(),
                {State, Thread, R.GoesOn ? readBlockSize(*this) : getInt32(0)});
  emitBlockBarrier(*this);
  CreateCondBr(endRound(), Done, Round);
}

void RoundsBuilder::emitForFirstThread(Value *Records) {
  emitStandIn(*this, R, State, Records);
  endIfStuck(Done);
}

static GlobalVariable *createState(Function &Kernel) {
  return createScratch(*Kernel.getParent(), "scheduler",
                       sizeof(BlockState) +
                           (maxWarps(Kernel) * sizeof(WarpState)));
}

void ptx2spv::emitKernelRounds(const Resumption &Body, bool Parks) {
  GlobalVariable *State = createState(*Body.Call->getFunction());
  if (Parks)
    marks::StaysInBlock.set(*State);
  RoundsBuilder(Body, State, Parks).emitForEachThread();
}

void ptx2spv::emitRegionRounds(ArrayRef<Resumption> Regions,
                               const TargetEnv &Device) {
  Function &Kernel = *Regions.front().Call->getFunction();
  Value *State = createState(Kernel), *Records = nullptr;
  if (std::optional<uint64_t> Bytes = bytesToStandIn(Regions);
      Device.CheapBarriers && Bytes && *Bytes <= Device.SpareSharedBytes)
    Records = createScratch(*Kernel.getParent(), "records", *Bytes);
  for (const Resumption &R : Regions)
    if (RoundsBuilder B(R, State); Records)
      B.emitForFirstThread(Records);
    else
      B.emitForEachThread();
}
