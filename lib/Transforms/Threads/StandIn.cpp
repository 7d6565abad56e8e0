//===- StandIn.cpp - One work-item that runs all threads ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On a CPU each barrier is a loop over the block, though few threads of a
// region that polls have anything to do. So there the first thread resumes all
// of them, with no barrier:
//
//   records[thread] = the region's arguments
//   barrier
//   if (thread == 0) call @rounds
//
//   rounds:  for each warp that the scheduler names
//              for each of its lanes that can run: resume(that thread)
//
// The rounds are a function that is not inlined, or a CPU would keep their
// invariants for each thread.
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include "Frame.h"
#include "Strategies.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// What the threads of a region have in shared memory: an array of frames, and
/// one for each argument that is a thread's own. The block fills those with
/// stores to neighbouring places.
class Records {
public:
  explicit Records(const Resumption &R, Value *Memory = nullptr);

  const FrameLayout &whole() const { return Whole; }
  bool holds(Value *Argument) const { return Arrays.contains(Argument); }
  /// The generic address of a thread's \p Argument, or of its frame for null.
  Value *address(IRBuilderBase &B, Value *Argument, Value *Thread) const;

private:
  struct Array {
    uint64_t Offset, Stride;
  };

  Value *Memory;
  FrameLayout Whole;
  SmallDenseMap<Value *, Array> Arrays;
};
} // namespace

Records::Records(const Resumption &R, Value *Memory) : Memory(Memory) {
  uint64_t Threads = uint64_t(maxWarps(*R.Call->getFunction())) * WarpSize;
  auto Add = [&](Value *Argument, uint64_t Bytes, Align At) {
    Bytes = alignTo(Bytes, At);
    Arrays[Argument] = {Whole.add(Bytes * Threads, At), Bytes};
  };
  Add(nullptr, R.Frame.Size, R.Frame.Alignment);
  const DataLayout &Layout = R.Call->getDataLayout();
  for (Value *Argument : R.Call->args()) {
    if (!isa<Instruction>(Argument))
      continue;
    auto *Result = dyn_cast<AllocaInst>(Argument);
    Type *Ty = Result ? Result->getAllocatedType()
                      : storedType(Argument->getType(), Layout);
    Add(Argument, Layout.getTypeAllocSize(Ty), Layout.getPrefTypeAlign(Ty));
  }
}

Value *Records::address(IRBuilderBase &B, Value *Argument,
                        Value *Thread) const {
  auto [Offset, Stride] = Arrays.at(Argument);
  Value *Start = B.CreateConstGEP1_64(B.getInt8Ty(), Memory, Offset);
  Value *Own = B.CreatePtrAdd(Start, B.CreateMul(Thread, B.getInt32(Stride)));
  return B.CreateAddrSpaceCast(Own, B.getPtrTy());
}

/// Whether \p Resume may depend on which work-item runs it.
static bool knowsItsThread(Function *Resume) {
  FunctionSet Reached;
  Reached.insert(Resume);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (Instruction &I : instructions(Reached[Next])) {
      std::optional<RegisterRead> Read = matchSpecialRegister(I);
      if (Read ? !describe(Read->Register).IsUniform
               : spirv::calledBuiltin(I).starts_with("BuiltIn"))
        return true;
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
    }
  return false;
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

std::optional<uint64_t> ptx2spv::bytesToStandIn(ArrayRef<Resumption> Regions) {
  if (showsPrivateMemory(*Regions.front().Call->getFunction(), Regions))
    return std::nullopt;
  uint64_t Bytes = 4;
  for (const Resumption &R : Regions) {
    FrameLayout Whole = Records(R).whole();
    if (R.Locals.Size || Whole.Alignment > 16 ||
        any_of(R.Call->args(),
               [](Value *V) { return V->getType()->isAggregateType(); }) ||
        knowsItsThread(R.Resume))
      return std::nullopt;
    Bytes = std::max(Bytes, Whole.Size);
  }
  return Bytes;
}

/// Replaces the function of \p R with one that takes a thread's index, its
/// mailbox and what all threads have in \p Common, which \p B is to compute.
/// It fetches the rest where that is used, since one step needs little of it.
static Function &readFromRecords(IRBuilderBase &B, const Resumption &R,
                                 const Records &Own, Type *MailboxType,
                                 SmallVectorImpl<Value *> &Common) {
  SmallVector<Value *> Replaced;
  for (auto [Parameter, Passed] : zip(R.Resume->args(), R.Call->args()))
    if (!Own.holds(Passed)) {
      Common.push_back(Passed);
      Replaced.push_back(&Parameter);
    }
  RegisterReads Reads = passRegisters(B, *R.Resume, Common);
  SmallVector<Type *> Types = {B.getInt32Ty(), MailboxType};
  append_range(Types, typeTaking(B.getVoidTy(), Common)->params());
  Function &Step = moveBody(
      *R.Resume, FunctionType::get(B.getVoidTy(), Types, /*isVarArg=*/false));
  Step.setAttributes({});
  auto Shared = drop_begin(Step.args(), 2);
  for (auto [Old, New] : zip_first(Replaced, Shared))
    Old->replaceAllUsesWith(&New);
  for (auto [Read, Position] : Reads)
    replaceInstruction(*Read, Shared.begin() + Position);

  Value *Thread = Step.getArg(0);
  for (auto [Parameter, Passed] : zip(R.Resume->args(), R.Call->args())) {
    Value *V = Passed;
    restoreUses(to_vector(make_pointer_range(Parameter.uses())),
                [&](IRBuilderBase &At) {
                  Value *Address = Own.address(At, V, Thread);
                  if (isa<AllocaInst>(V))
                    return Address;
                  Type *Ty = storedType(V->getType(), Step.getDataLayout());
                  return fromStored(At, At.CreateLoad(Ty, Address),
                                    V->getType());
                });
  }
  IRBuilder<> Entry(&Step.front().front());
  Value *Hidden[] = {Own.address(Entry, nullptr, Thread),
                     ConstantPointerNull::get(B.getPtrTy()), Step.getArg(1),
                     Entry.CreateAnd(Thread, WarpSize - 1)};
  for (auto [Parameter, V] :
       zip_equal(drop_begin(R.Resume->args(), R.Call->arg_size()), Hidden))
    Parameter.replaceAllUsesWith(V);
  R.Resume->eraseFromParent();
  return Step;
}

/// \p Rounds takes the size of the block, and then what it passes to \p Step.
static void defineRounds(Function &Rounds, Function &Step, Value *State,
                         bool GoesOn) {
  auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(Rounds.getContext(), Name, &Rounds);
  };
  BasicBlock *Start = NewBlock("start"), *Turn = NewBlock("warp"),
             *Run = NewBlock("lane"), *Meet = NewBlock("meet"),
             *Done = NewBlock("done");
  IRBuilder<> B(Start);
  Type *Word = B.getInt32Ty();
  Value *Threads = Rounds.getArg(0);
  callDeviceLib(B, "start_block", B.getVoidTy(), {State, Threads});
  B.CreateBr(Turn);

  B.SetInsertPoint(Turn);
  PHINode *Warp = B.CreatePHI(Word, 2);
  Value *Runnable = callDeviceLib(B, "runnable_lanes", Word, {State, Warp});
  Value *First = B.CreateMul(Warp, B.getInt32(WarpSize));
  Value *Mailboxes =
      callDeviceLib(B, "mailbox_of", State->getType(), {State, First});
  B.CreateBr(Run);

  B.SetInsertPoint(Run);
  PHINode *Lanes = B.CreatePHI(Word, 2);
  Value *Lane = B.CreateBinaryIntrinsic(Intrinsic::cttz, Lanes, B.getTrue());
  SmallVector<Value *> Arguments = {B.CreateAdd(First, Lane),
                                    B.CreateGEP(Word, Mailboxes, Lane)};
  append_range(Arguments, make_pointer_range(drop_begin(Rounds.args())));
  B.CreateCall(&Step, Arguments);
  Value *Rest = B.CreateAnd(Lanes, B.CreateSub(Lanes, B.getInt32(1)));
  Lanes->addIncoming(Runnable, Turn);
  Lanes->addIncoming(Rest, Run);
  B.CreateCondBr(B.CreateIsNull(Rest), Meet, Run);

  B.SetInsertPoint(Meet);
  Value *Next = callDeviceLib(B, "next_warp", Word,
                              {State, Warp, GoesOn ? Threads : B.getInt32(0),
                               getOrCreateStatus(*Rounds.getParent())});
  Warp->addIncoming(B.getInt32(0), Start);
  Warp->addIncoming(Next, Meet);
  B.CreateCondBr(B.CreateIsNeg(Next), Done, Turn);
  B.SetInsertPoint(Done);
  B.CreateRetVoid();
}

void ptx2spv::emitStandIn(IRBuilderBase &B, const Resumption &R, Value *State,
                          Value *Memory) {
  Function &Kernel = *R.Call->getFunction();
  Records Own(R, Memory);
  // The last region's records are free once it has reached its own barrier.
  if (BasicBlock *BB = B.GetInsertBlock();
      !BB->empty() && spirv::isBarrier(BB->back()))
    BB->back().eraseFromParent();
  Value *Thread = readThreadIndex(B);
  for (Value *V : R.Call->args())
    if (isa<Instruction>(V) && !isa<AllocaInst>(V))
      B.CreateStore(toStored(B, V), Own.address(B, V, Thread));
  emitBlockBarrier(B);

  BasicBlock *Run = BasicBlock::Create(B.getContext(), "run", &Kernel);
  BasicBlock *Wait = BasicBlock::Create(B.getContext(), "wait", &Kernel);
  B.CreateCondBr(B.CreateIsNull(readThreadIndex(B)), Run, Wait);
  B.SetInsertPoint(Run);
  SmallVector<Value *> Common;
  Function &Step = readFromRecords(B, R, Own, State->getType(), Common);
  Common.insert(Common.begin(), readBlockSize(B));
  Function *Rounds = Function::Create(
      typeTaking(B.getVoidTy(), Common), GlobalValue::InternalLinkage,
      ReservedPrefix + "rounds." + Kernel.getName(), Kernel.getParent());
  defineRounds(*Rounds, Step, State, R.GoesOn);
  Rounds->addFnAttr(Attribute::NoInline);
  B.CreateCall(Rounds, Common);
  B.CreateBr(Wait);

  B.SetInsertPoint(Wait);
  for (Value *V : to_vector_of<Value *>(R.Call->args()))
    if (auto *Result = dyn_cast<AllocaInst>(V)) {
      Result->replaceAllUsesWith(Own.address(B, V, readThreadIndex(B)));
      Result->eraseFromParent();
    }
}
