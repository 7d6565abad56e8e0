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
// On a CPU each of those barriers is a loop over the block, though few threads
// of a region that polls have anything to do. So there the first thread resumes
// all of them, with no barrier, from records in shared memory.
//
// In a resident grid, shared and private memory outlast a launch. So a block is
// parked by leaving the loop, and the next launch simply enters it again.
//
//===----------------------------------------------------------------------===//

#include "Rounds.h"
#include "Frame.h"
#include "Strategies.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// What one thread of a region has in shared memory: its frame, and then the
/// arguments that are its own.
struct Record {
  explicit Record(const Resumption &R);

  FrameLayout Whole;
  SmallDenseMap<Value *, uint64_t> Offsets;
};

/// Replaces one call.
class RoundsBuilder : IRBuilder<> {
public:
  RoundsBuilder(const Resumption &R, Value *State, bool Parks = false);
  ~RoundsBuilder() { R.Call->eraseFromParent(); }

  void emitForEachThread();
  void emitForFirstThread(const Record &Own, Value *Records);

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
  void resume(SmallVector<Value *> Arguments, Value *Index);
  void endIfStuck(BasicBlock *Otherwise);

  const Resumption &R;
  Function &Kernel;
  Value *State, *Thread;
  bool Parks;
  BasicBlock *Done;
};
} // namespace

Record::Record(const Resumption &R) : Whole(R.Frame) {
  const DataLayout &Layout = R.Call->getDataLayout();
  for (Value *Argument : R.Call->args()) {
    if (!isa<Instruction>(Argument))
      continue;
    auto *Result = dyn_cast<AllocaInst>(Argument);
    Type *Ty = Result ? Result->getAllocatedType()
                      : storedType(Argument->getType(), Layout);
    Offsets[Argument] =
        Whole.add(Layout.getTypeAllocSize(Ty), Layout.getPrefTypeAlign(Ty));
  }
  Whole.add(0, Whole.Alignment);
}

RoundsBuilder::RoundsBuilder(const Resumption &R, Value *State, bool Parks)
    : IRBuilder(R.Call->getContext()), R(R), Kernel(*R.Call->getFunction()),
      State(State), Parks(Parks) {
  BasicBlock *Start = R.Call->getParent();
  Done = Start->splitBasicBlock(R.Call, "done");
  Start->getTerminator()->eraseFromParent();
  SetInsertPoint(Start);
  locateAtStart(*this);
  Thread = readThreadIndex(*this);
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

void RoundsBuilder::resume(SmallVector<Value *> Arguments, Value *Index) {
  Arguments.push_back(
      callDeviceLib(*this, "mailbox_of", State->getType(), {State, Index}));
  Arguments.push_back(CreateAnd(Index, WarpSize - 1));
  CreateCall(R.Resume, Arguments);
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
  resume(Arguments, Thread);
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

void RoundsBuilder::emitForFirstThread(const Record &Own, Value *Records) {
  auto Field = [&](Value *Index, uint64_t Offset) {
    Value *Start =
        CreatePtrAdd(Records, CreateMul(Index, getInt32(Own.Whole.Size)));
    return CreateConstGEP1_64(getInt8Ty(), Start, Offset);
  };
  SmallVector<Value *> Arguments(R.Call->args());
  for (Value *V : Arguments) {
    if (isa<AllocaInst>(V))
      V->replaceAllUsesWith(
          CreateAddrSpaceCast(Field(Thread, Own.Offsets.at(V)), getPtrTy()));
    else if (isa<Instruction>(V))
      CreateStore(toStored(*this, V), Field(Thread, Own.Offsets.at(V)));
  }
  start();
  BasicBlock *Start = GetInsertBlock(), *Run = newBlock("run"),
             *Wait = newBlock("wait");
  CreateCondBr(CreateIsNull(Thread), Run, Wait);

  SetInsertPoint(Run);
  PHINode *Index = CreatePHI(getInt32Ty(), 2);
  for (Value *&V : Arguments)
    if (auto *Result = dyn_cast<AllocaInst>(V)) {
      V = CreateAddrSpaceCast(Field(Index, Own.Offsets.at(V)), getPtrTy());
      Result->eraseFromParent();
    } else if (isa<Instruction>(V)) {
      Type *Stored = storedType(V->getType(), Kernel.getDataLayout());
      V = fromStored(*this, CreateLoad(Stored, Field(Index, Own.Offsets.at(V))),
                     V->getType());
    }
  Arguments.append({CreateAddrSpaceCast(Field(Index, 0), getPtrTy()),
                    allocate(R.Locals, "locals")});
  resume(Arguments, Index);
  Value *Next = callDeviceLib(
      *this, "next_thread", getInt32Ty(),
      {State, Index, R.GoesOn ? readBlockSize(*this) : getInt32(0), status()});
  Index->addIncoming(getInt32(0), Start);
  Index->addIncoming(Next, Run);
  CreateCondBr(CreateIsNeg(Next), Wait, Run);

  SetInsertPoint(Wait);
  endIfStuck(Done);
}

/// Whether \p I may depend on which work-item runs it.
static bool knowsItsThread(Instruction &I, const FunctionSet &Varying) {
  if (std::optional<RegisterRead> Read = matchSpecialRegister(I))
    return !describe(Read->Register).IsUniform;
  auto *Call = dyn_cast<CallInst>(&I);
  return (Call && Varying.contains(Call->getCalledFunction())) ||
         spirv::calledBuiltin(I).starts_with("BuiltIn");
}

/// Whether a pointer that a thread hands on may be to its private memory, other
/// than to the results of \p Regions.
static bool showsPrivateMemory(Function &Kernel, ArrayRef<Resumption> Regions) {
  SmallPtrSet<Value *, 8> Results;
  for (const Resumption &R : Regions)
    Results.insert(R.Call->arg_end() - R.Results, R.Call->arg_end());
  auto Escapes = [](Value &Private) {
    return PointerMayBeCaptured(&Private, /*ReturnCaptures=*/true,
                                /*StoreCaptures=*/true);
  };
  return any_of(Kernel.args(),
                [&](Argument &A) { return A.hasByValAttr() && Escapes(A); }) ||
         any_of(Kernel.getEntryBlock(), [&](Instruction &I) {
           return isa<AllocaInst>(I) && !Results.contains(&I) && Escapes(I);
         });
}

/// Whether one work-item can stand in for all the threads of \p R.
static bool canRunOnOneThread(const Resumption &R, const FunctionSet &Varying) {
  return !R.Locals.Size && Record(R).Whole.Alignment <= 16 &&
         none_of(R.Call->args(),
                 [](Value *V) { return V->getType()->isAggregateType(); }) &&
         none_of(instructions(R.Resume),
                 [&](Instruction &I) { return knowsItsThread(I, Varying); });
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
                               const FunctionSet &Varying,
                               const TargetEnv &Device) {
  Function &Kernel = *Regions.front().Call->getFunction();
  uint64_t Bytes = 4;
  for (const Resumption &R : Regions)
    Bytes = std::max(Bytes, Record(R).Whole.Size * maxWarps(Kernel) * WarpSize);
  Value *State = createState(Kernel), *Records = nullptr;
  if (Device.CheapBarriers && Bytes <= Device.SpareSharedBytes &&
      !showsPrivateMemory(Kernel, Regions) &&
      all_of(Regions, [&](auto &R) { return canRunOnOneThread(R, Varying); }))
    Records = createScratch(*Kernel.getParent(), "records", Bytes);
  for (const Resumption &R : Regions)
    if (RoundsBuilder B(R, State); Records)
      B.emitForFirstThread(Record(R), Records);
    else
      B.emitForEachThread();
}
