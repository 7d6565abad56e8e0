//===- Resumable.cpp - Kernels whose threads can wait anywhere ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL barriers must be reached by every thread, and nothing else lets one
// thread wait for another. So the kernel's body becomes a function that runs a
// thread up to its next meeting, writes what it waits for to its mailbox, and
// returns. The kernel calls that in rounds, as Rounds.cpp shows.
//
// Between two rounds, the device library's scheduler completes meetings. It
// imitates a GPU's reconvergence by always letting the earliest lanes of a warp
// go first, so the places where threads wait are numbered in the order that a
// warp passes them.
//
//===----------------------------------------------------------------------===//

#include "Frame.h"
#include "Rounds.h"
#include "Strategies.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// The parameters that a resume function has after the kernel's own.
enum Hidden : unsigned {
  FrameArg,
  LocalsArg,
  MailboxArg,
  LaneArg,
  HiddenCount
};

/// A meeting, with the fields of its key that say where it is.
struct Place {
  Meeting At;
  unsigned Number;
  bool InPollingLoop;
};

/// Where a thread tells the scheduler what it waits for: the addresses of its
/// words in the arrays of its WarpState.
struct Mailbox {
  Value *Key, *Members, *Passed;
};
} // namespace

static Argument *hidden(Function &Resume, Hidden Which) {
  return Resume.getArg(Resume.arg_size() - HiddenCount + Which);
}

static Function &addHiddenParameters(Function &Body) {
  IRBuilder<> B(Body.getContext());
  SmallVector<Type *> Parameters(Body.getFunctionType()->params());
  Parameters.append(
      {B.getPtrTy(), B.getPtrTy(), B.getPtrTy(nvvm::Shared), B.getInt32Ty()});
  Function &Resume = changeSignature(
      Body, FunctionType::get(B.getVoidTy(), Parameters, /*isVarArg=*/false));
  hidden(Resume, FrameArg)->addAttr(Attribute::NoAlias);
  return Resume;
}

/// Moves the body of \p Kernel to a new function, which the kernel calls.
static CallInst *outline(Function &Kernel) {
  Function &Resume = *Function::Create(
      Kernel.getFunctionType(), GlobalValue::InternalLinkage,
      "__ptx2spv_resume." + Kernel.getName(), Kernel.getParent());
  Resume.splice(Resume.end(), &Kernel);
  for (Argument &Parameter : Kernel.args())
    Parameter.replaceAllUsesWith(Resume.getArg(Parameter.getArgNo()));
  if (DISubprogram *Scope = Kernel.getSubprogram()) {
    Resume.setSubprogram(Scope);
    TempDISubprogram Copy = Scope->clone();
    Copy->replaceRetainedNodes({});
    Kernel.setSubprogram(MDNode::replaceWithDistinct(std::move(Copy)));
  }
  IRBuilder<> B(BasicBlock::Create(Kernel.getContext(), "start", &Kernel));
  CallInst *Call = B.CreateCall(
      &Resume, SmallVector<Value *>(make_pointer_range(Kernel.args())));
  B.CreateRetVoid();
  return Call;
}

/// Makes the lanes meet at the top of each loop that holds a convergent
/// meeting, so that lanes in different turns are not taken to be together.
static SmallPtrSet<CallInst *, 8> addTurnMeetings(Function &F) {
  CycleInfo Loops;
  Loops.compute(F);
  SmallPtrSet<const Cycle *, 8> Done;
  SmallPtrSet<CallInst *, 8> Turns;
  for (const Meeting &M : findMeetings(F)) {
    if (!M.isConvergent())
      continue;
    for (const Cycle *Loop = Loops.getCycle(M.Call->getParent());
         Loop && Done.insert(Loop).second; Loop = Loop->getParentCycle()) {
      IRBuilder<> B(&*Loop->getHeader()->getFirstInsertionPt());
      Turns.insert(emitMeeting(B, MeetingKind::Sync, "a loop"));
    }
  }
  // Such a loop may only look like polling, as in lockstep code.
  for (const Meeting &M : findMeetings(F))
    if (M.Kind == MeetingKind::Yield &&
        Done.contains(Loops.getCycle(M.Call->getParent())))
      M.setOperand(ConstantInt::get(M.operand()->getType(), turn::MayWork));
  return Turns;
}

/// Numbers the meetings, each of which ends its block. The one at the top of a
/// loop counts as the loop's last, since lanes wait there for those within.
static SmallVector<Place>
numberPlaces(const BlockOrder &Order, ArrayRef<Meeting> Meetings,
             const SmallPtrSetImpl<CallInst *> &Turns) {
  auto LoopOf = [&](const Meeting &M) {
    return Order.loops().getCycle(M.Call->getParent());
  };
  SmallPtrSet<const Cycle *, 8> Polling;
  for (const Meeting &M : Meetings)
    if (M.Kind == MeetingKind::Yield)
      Polling.insert(LoopOf(M));

  SmallVector<Place> Places;
  for (const Meeting &M : Meetings) {
    const Cycle *Loop = LoopOf(M);
    while (Loop && !Polling.contains(Loop))
      Loop = Loop->getParentCycle();
    Places.push_back({M, 0, Loop != nullptr});
  }
  auto Rank = [&](const Place &P) {
    // Of loops that end together, the outer one comes later.
    if (Turns.contains(P.At.Call))
      return std::pair(Order.end(*LoopOf(P.At)), ~LoopOf(P.At)->getDepth());
    return std::pair(Order.position(P.At.Call->getParent()), 0U);
  };
  sort(Places,
       [&](const Place &X, const Place &Y) { return Rank(X) < Rank(Y); });
  for (auto [Index, P] : enumerate(Places))
    P.Number = Index + 1;
  return Places;
}

static Mailbox findMailbox(IRBuilderBase &B, Function &Resume) {
  auto Field = [&](size_t Offset) {
    return B.CreateConstGEP1_32(B.getInt8Ty(), hidden(Resume, MailboxArg),
                                Offset);
  };
  return {Field(offsetof(WarpState, Keys)), Field(offsetof(WarpState, Members)),
          Field(offsetof(WarpState, Values))};
}

static uint32_t keyOf(MeetingKind Kind) {
  return uint32_t(Kind == MeetingKind::Any ? MeetingKind::Count : Kind)
         << key::KindShift;
}

/// Ends the block by filling the mailbox, and returns the block that goes on
/// from it.
static BasicBlock *suspendAt(const Place &P, const Mailbox &Own) {
  const Meeting &M = P.At;
  Instruction *Branch = M.Call->getParent()->getTerminator();
  BasicBlock *Rest = Branch->getSuccessor(0);

  IRBuilder<> B(M.Call);
  uint32_t Key = (P.Number << key::PlaceShift) | keyOf(M.Kind) |
                 (P.InPollingLoop ? key::Polling : 0);
  B.CreateStore(B.CreateOr(M.operand(), Key), Own.Key);
  B.CreateStore(M.members(), Own.Members);
  if (M.passesValue())
    B.CreateStore(M.value(), Own.Passed);
  B.CreateRetVoid();
  Branch->eraseFromParent();

  B.SetInsertPoint(Rest, Rest->begin());
  M.replaceWith(M.passesValue() ? B.CreateLoad(B.getInt32Ty(), Own.Members)
                                : nullptr);
  return Rest;
}

/// Replaces what must not change between calls by what the kernel passes in.
static FrameLayout bindToKernel(Function &Resume, IRBuilderBase &Entry) {
  const DataLayout &Layout = Resume.getDataLayout();
  FrameLayout Locals = {0, Align(4)};
  for (Instruction &I : make_early_inc_range(instructions(Resume))) {
    if (auto *Variable = dyn_cast<AllocaInst>(&I)) {
      std::optional<TypeSize> Size = Variable->getAllocationSize(Layout);
      if (!Size) {
        refuse(I, "a variable of dynamic size cannot be kept across a barrier");
        continue;
      }
      Value *Address =
          Entry.CreateConstGEP1_64(Entry.getInt8Ty(), hidden(Resume, LocalsArg),
                                   Locals.add(*Size, Variable->getAlign()));
      I.replaceAllUsesWith(Entry.CreateAddrSpaceCast(Address, I.getType()));
    } else if (sreg::LaneId.match(&I)) {
      I.replaceAllUsesWith(hidden(Resume, LaneArg));
    } else if (!I.isLifetimeStartOrEnd()) {
      continue;
    }
    I.eraseFromParent();
  }
  return Locals;
}

static Resumption makeResumable(const Outlined &Body) {
  Function &Resume = addHiddenParameters(*Body.Call->getCalledFunction());
  SmallPtrSet<CallInst *, 8> Turns = addTurnMeetings(Resume);
  SmallVector<Meeting> Meetings = findMeetings(Resume);
  // Backwards, so that each split moves few instructions.
  for (const Meeting &M : reverse(Meetings))
    M.Call->getParent()->splitBasicBlock(M.Call->getNextNode());
  BlockOrder Order(Resume);

  BasicBlock *Start = &Resume.getEntryBlock();
  IRBuilder<> B(
      BasicBlock::Create(Resume.getContext(), "dispatch", &Resume, Start));
  FrameLayout Locals = bindToKernel(Resume, B);
  Mailbox Own = findMailbox(B, Resume);
  Value *Key = B.CreateLoad(B.getInt32Ty(), Own.Key);
  SwitchInst *Dispatch = B.CreateSwitch(B.CreateLShr(Key, key::PlaceShift),
                                        Start, Meetings.size());

  for (BasicBlock *BB : Order.blocks())
    if (isa<ReturnInst, UnreachableInst>(BB->getTerminator())) {
      BB->getTerminator()->eraseFromParent();
      B.SetInsertPoint(BB);
      B.CreateStore(B.getInt32(keyOf(MeetingKind::Exit)), Own.Key);
      B.CreateRetVoid();
    }
  SmallVector<Place> Places = numberPlaces(Order, Meetings, Turns);
  for (const Place &P : Places)
    Dispatch->addCase(B.getInt32(P.Number), suspendAt(P, Own));

  FrameLayout Frame = spillToFrame(Resume, Order, hidden(Resume, FrameArg));
  return {Body, &Resume, Frame, Locals};
}

/// The scheduler would run in vectors of which one lane is in use.
static void keepScalar(Function &Kernel, const TargetEnv &Device) {
  if (Device.has(Quirk::SlowScheduler))
    spirv::preventVectorization(Kernel);
}

RegisterReads ptx2spv::passRegisters(IRBuilderBase &B, Function &Body,
                                     SmallVectorImpl<Value *> &Arguments) {
  RegisterReads Reads;
  for (Instruction &I : instructions(Body)) {
    if (matchSpecialRegister(I)
            ? sreg::LaneId.match(&I) || !hasEffect(I)
            : !spirv::calledBuiltin(I).starts_with("BuiltIn"))
      continue;
    auto *Known = find_if(Arguments, [&](Value *V) {
      return isa<Instruction>(V) && I.isIdenticalTo(cast<Instruction>(V));
    });
    Reads.emplace_back(&I, Known - Arguments.begin());
    if (Known != Arguments.end())
      continue;
    I.setDebugLoc({});
    Arguments.push_back(B.Insert(I.clone()));
  }
  return Reads;
}

/// Keeps the body that \p Call runs out of the loop of rounds, whose invariants
/// a CPU would save and restore for each thread in each round.
static CallInst *keepApart(CallInst *Call) {
  Function *Body = Call->getCalledFunction();
  SmallVector<Value *> Arguments(Call->args());
  IRBuilder<> B(Call->getParent()->getTerminator());
  Call->eraseFromParent();
  RegisterReads Reads = passRegisters(B, *Body, Arguments);
  Body = &changeSignature(*Body, typeTaking(B.getVoidTy(), Arguments));
  Body->addFnAttr(Attribute::NoInline);
  for (auto [Read, Position] : Reads)
    replaceInstruction(*Read, Body->getArg(Position));
  return B.CreateCall(Body, Arguments);
}

void ptx2spv::lowerResumable(Function &Kernel, const TargetEnv &Device,
                             bool Parks) {
  keepScalar(Kernel, Device);
  // Each launch passes the parameters anew.
  if (Parks)
    for (Argument &Parameter : Kernel.args())
      if (Parameter.hasByValAttr() && mayBeWritten(Parameter))
        copyToVariable(Parameter);
  CallInst *Call = outline(Kernel);
  if (Device.has(Quirk::HoistedAddresses) || Device.has(Quirk::SlowScheduler))
    Call = keepApart(Call);
  emitKernelRounds(makeResumable({Call}), Parks);
}

void ptx2spv::lowerRegions(ArrayRef<Outlined> Regions,
                           const TargetEnv &Device) {
  keepScalar(*Regions.front().Call->getFunction(), Device);
  emitRegionRounds(to_vector(map_range(Regions, makeResumable)), Device);
}
