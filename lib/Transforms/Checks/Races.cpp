//===- Races.cpp - Checks for races in shared memory ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The device library is told of each access that may be to shared memory, and
// of each instruction that orders accesses:
//
//   st.shared [a], v   =>   if (access(place of a, hash of v)) stop
//                           st.shared [a], v
//   bar.sync 0         =>   enter_block();  bar.sync 0;  leave_block()
//   atom d, [a], v     =>   release(a);  atom d, [a], v;  acquire(a)
//
// Every atomic or volatile access orders, with or without a fence. PTX asks for
// more, but much code that works does not give it.
//
//===----------------------------------------------------------------------===//

#include "Races.h"
#include "Allocations.h"
#include "ptx2spv/DeviceLib/Barriers.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "ptx2spv/Transforms/Utils/Windows.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::checks;
using ptx::Mod;
using ptx::Opcode;
namespace race = device::race;

static bool isBlockBarrier(const ptx::Operation &Op) {
  return is_contained({Opcode::Bar, Opcode::Barrier}, Op.opcode()) &&
         !Op.hasAny(Mod::Warp, Mod::Cluster);
}

/// Those that \p Barrier may use.
static std::bitset<16> numbersOf(const PTXCall &Barrier) {
  auto *Number = dyn_cast<ConstantInt>(Barrier.operand(Role::Id));
  return Number ? 1U << Number->getZExtValue() % 16 : ~0U;
}

Races::Races(const KernelFunctions &Own, Sites &Table, Variables &Named)
    : Kernel(*Own.front()), Table(Table), Named(Named) {
  // Without a size, it stands for the start of dynamic shared memory.
  State =
      createVariable(*Kernel.getParent(), ReservedPrefix + "races",
                     ArrayType::get(Type::getInt8Ty(Kernel.getContext()), 0),
                     nvvm::Shared, Align(16));
  marks::StaysInBlock.set(*State);
  for (Function *F : Own) {
    findAtomicIdioms(*F);
    for (const PTXCall &Call : findPTXCalls(*F))
      if (isBlockBarrier(Call.Op) && Call.has(Role::Threads))
        Counted |= numbersOf(Call);
    for (Instruction &I : instructions(*F))
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load && Load->isSimple() && !AsAtomic.contains(Load))
        Demands.try_emplace(Load, *Load, AsAtomic);
  }
}

/// Whether \p I is an atomic update that does not just count, or in a debug
/// build a call of one.
static bool updatesAtomically(Instruction &I, bool MayCall = true) {
  using enum AtomicRMWInst::BinOp;
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return !is_contained({Add, Sub, FAdd, FSub, UIncWrap, UDecWrap},
                         Update->getOperation());
  if (isa<AtomicCmpXchgInst>(I))
    return true;
  if (PTXCall::is(I, Opcode::Atom) || PTXCall::is(I, Opcode::Red))
    return !PTXCall::match(I)->Op.hasAny(Mod::Add, Mod::Inc, Mod::Dec);
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && any_of(instructions(*Callee), [&](Instruction &Inner) {
           return (MayCall || !isa<CallInst>(Inner) ||
                   cast<CallInst>(Inner).isInlineAsm()) &&
                  updatesAtomically(Inner, /*MayCall=*/false);
         });
}

/// CUDA's own guide starts a compare-exchange loop with a plain load, programs
/// look before they take a maximum, and locks are given back by a plain store.
void Races::findAtomicIdioms(Function &F) {
  using Address = std::pair<Value *, uint32_t>;
  // Only the low half counts, and each access may extend that anew.
  auto Split = [&](Value *Base) -> Address {
    for (uint32_t Offset = 0;; Base = cast<User>(Base)->getOperand(0)) {
      auto [Rest, Part] = splitAddress(Base, F.getDataLayout());
      Base = Rest;
      Offset += Part;
      if (const APInt * Step; match(Base, m_Add(m_Value(), m_APInt(Step))))
        Offset += Step->sextOrTrunc(32).getZExtValue();
      else if (!Instruction::isCast(Operator::getOpcode(Base)))
        return {Base, Offset};
    }
  };
  DenseMap<Address, SmallVector<Instruction *, 1>> Updates;
  for (Instruction &I : instructions(F))
    if (I.getNumOperands() && I.getOperand(0)->getType()->isIntOrPtrTy() &&
        updatesAtomically(I))
      Updates[Split(I.getOperand(0))].push_back(&I);
  if (Updates.empty())
    return;
  DominatorTree Dominators(F);
  for (Instruction &I : instructions(F))
    if (Value *Pointer = getLoadStorePointerOperand(&I))
      for (Instruction *Update : Updates.lookup(Split(Pointer)))
        if (isa<LoadInst>(I)
                ? Dominators.dominates(&I, Update)
                : !Update->use_empty() && Dominators.dominates(Update, &I))
          AsAtomic.insert(&I);
}

/// It is aligned for its 64-bit words.
static Value *stateAddress(IRBuilderBase &B, GlobalVariable *Dynamic) {
  Value *End = B.CreateAdd(readDynamicBytes(B), B.getInt32(7));
  return B.CreatePtrAdd(Dynamic, B.CreateAnd(End, ~7U));
}

Value *Races::call(IRBuilderBase &B, const Twine &Routine,
                   ArrayRef<Value *> Arguments, Type *Result) {
  SmallVector<Value *> All{stateAddress(B, State), readThreadIndex(B)};
  append_range(All, Arguments);
  return callDeviceLib(B, "check_" + Routine, Result ? Result : B.getVoidTy(),
                       All);
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

static Value *mixInto(IRBuilderBase &B, Value *Hash, Value *V) {
  Type *Ty = V->getType();
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    for (uint64_t Index : seq(Vector->getNumElements()))
      Hash = mixInto(B, Hash, B.CreateExtractElement(V, Index));
    return Hash;
  }
  if (Ty->isAggregateType()) {
    for (unsigned Index : seq<unsigned>(
             Ty->isArrayTy() ? std::min<uint64_t>(Ty->getArrayNumElements(), 16)
                             : Ty->getStructNumElements()))
      Hash = mixInto(B, Hash, B.CreateExtractValue(V, Index));
    return Hash;
  }
  V = Ty->isPointerTy()
          ? genericAddress(B, V)
          : B.CreateBitCast(V, B.getIntNTy(Ty->getPrimitiveSizeInBits()));
  for (unsigned Bit = 0; Bit < V->getType()->getIntegerBitWidth(); Bit += 32) {
    Value *Word = B.CreateZExtOrTrunc(B.CreateLShr(V, Bit), B.getInt32Ty());
    Hash = B.CreateMul(B.CreateXor(Hash, Word), B.getInt32(0x9e3779b1));
  }
  return Hash;
}

/// Two writes with one hash are taken to write the same, unless it is 0.
static Value *hashWritten(IRBuilderBase &B, const Access &A) {
  if (!A.Writes || A.Is == Strength::Atomic)
    return B.getInt32(0);
  auto *Call = dyn_cast<CallInst>(A.By);
  Value *Hash = B.getInt32(0x85ebca6b);
  for (Value *Operand : Call ? Call->args() : A.By->operands())
    if (Operand != A.Operand)
      Hash = mixInto(B, Hash, Operand);
  return B.CreateFreeze(Hash);
}

void Races::watch(IRBuilderBase &B, const Access &A, uint32_t Site) {
  CellSize =
      commonAlignment(std::min(CellSize, A.Alignment), Table[Site].Bytes);

  Value *Address = genericAddress(B, A.Pointer);
  Value *Low = B.CreateTrunc(Address, B.getInt32Ty());
  Value *IsWatched = isInWindow(B, Address, nvvm::Shared);
  IsWatched = B.CreateAnd(IsWatched, Named.isInOwnBlock(B, Low));
  Value *Place = B.CreateSelect(IsWatched, Named.findPlace(B, Low, A.Bytes),
                                B.getInt32(race::NoPlace));
  Value *Race =
      call(B, "access",
           {Place, narrowBytes(B, A.Bytes),
            B.getInt32(std::min(Site, race::UnknownSite)),
            B.getInt32(uint32_t(A.Is)), B.getInt1(A.Writes), hashWritten(B, A)},
           B.getInt64Ty());
  Table.stopIf(B, B.CreateIsNotNull(Race),
               B.getInt64(Site | device::finding::IsRace), Race);
}

void Races::check(IRBuilderBase &B, Access A) {
  if (AsAtomic.contains(A.By) && A.Is == Strength::Plain)
    A.Is = Strength::Atomic;
  if (!A.IsVague && (A.space() == nvvm::Shared || A.space() == nvvm::Generic)) {
    uint32_t Site = Table.add(A);
    if (auto Found = Demands.find(A.By); Found != Demands.end())
      Found->second.forEachUse(
          B, A, [&](const Access &Used) { watch(B, Used, Site); });
    else
      watch(B, A, Site);
    B.SetInsertPoint(A.By);
  }
  if (std::optional<PTXCall> Call = PTXCall::match(*A.By);
      A.Is != Strength::Plain && !isLocalSpace(A.space()) &&
      !(Call && Call->has(Role::Barrier)))
    useAtomic(B, A);
}

//===----------------------------------------------------------------------===//
// What orders them
//===----------------------------------------------------------------------===//

static void moveAfter(IRBuilderBase &B, Instruction &I) {
  B.SetInsertPoint(I.getNextNode());
  B.SetCurrentDebugLocation(I.getDebugLoc());
}

/// A meeting that waits for nobody, but lets all lanes that are there catch up.
/// Otherwise the first might release again before the last has acquired, and
/// seem to have been ordered by this meeting up to then.
static Value *gatherLanes(IRBuilderBase &B) {
  return emitPTX(B, {Opcode::Activemask, {ptx::Type::B32}});
}

/// An order may pass through other blocks, so all memory that they can reach is
/// one channel.
Value *Races::channelOf(IRBuilderBase &B, Value *Pointer, Value *Phase) {
  Value *Outside = B.getInt32(race::OutsideChannel);
  if (Named.spansBlocks())
    return Outside;
  Value *Address = genericAddress(B, Pointer);
  Value *Word = B.CreateLShr(B.CreateTrunc(Address, B.getInt32Ty()), 2);
  Value *Channel =
      B.CreateURem(B.CreateOr(B.CreateAnd(Word, ~1U), Phase),
                   B.getInt32(race::Channels - race::FirstWordChannel));
  Channel = B.CreateAdd(Channel, B.getInt32(race::FirstWordChannel));
  return B.CreateSelect(isInWindow(B, Address, nvvm::Shared), Channel, Outside);
}

void Races::useAtomic(IRBuilderBase &B, const Access &A) {
  Value *Channel = channelOf(B, A.Pointer, B.getInt32(0));
  if (A.Writes)
    Releases.push_back(cast<Instruction>(call(B, "release", Channel)));
  if (A.By->use_empty())
    return;
  Acquires = true;
  moveAfter(B, *A.By);
  call(B, "acquire", {Channel, B.getTrue()});
  B.SetInsertPoint(A.By);
}

/// Odd and even phases have a channel each.
void Races::useMBarrier(IRBuilderBase &B, const PTXCall &Call) {
  Value *Barrier = Call.operand(Role::Barrier);
  if (Call.Op.hasAny(Mod::Init, Mod::Inval, Mod::CheckLayout))
    return;
  Value *Phase = B.getInt32(0);
  if (!Call.Op.hasAny(Mod::TestWait, Mod::TryWait)) {
    if (!Named.spansBlocks())
      Phase = callDeviceLib(B, "check_phase", B.getInt32Ty(),
                            B.CreateAddrSpaceCast(Barrier, State->getType()));
    call(B, "release", channelOf(B, Barrier, Phase));
    return;
  }
  Phase = Call.has(Role::Phase)
              ? Call.operand(Role::Phase)
              : B.CreateTrunc(B.CreateLShr(Call.operand(Role::State),
                                           device::mbarrier::Phase),
                              B.getInt32Ty());
  Acquires = true;
  moveAfter(B, *Call.Call);
  Value *IsOver = Call.Call->getType()->isStructTy()
                      ? B.CreateExtractValue(Call.Call, 0)
                      : Call.Call;
  call(B, "acquire", {channelOf(B, Barrier, B.CreateAnd(Phase, 1)), IsOver});
}

void Races::meet(IRBuilderBase &B, Instruction &I, StringRef Scope,
                 ArrayRef<Value *> Arguments) {
  B.SetInsertPoint(&I);
  call(B, "enter_" + Scope, Arguments);
  moveAfter(B, I);
  call(B, "leave_" + Scope, Arguments);
}

void Races::meetInWarp(IRBuilderBase &B, Instruction &I, Value *Lanes) {
  meet(B, I, "warp", Lanes);
  if (Lanes != B.getInt32(~0U))
    gatherLanes(B);
}

void Races::meetAsWarp(IRBuilderBase &B) {
  syncWarp(B);
  meetInWarp(B, *std::prev(B.GetInsertPoint()), B.getInt32(~0U));
}

/// One for the cluster, or perhaps for a part of the block.
void Races::passBarrier(IRBuilderBase &B, const PTXCall &Barrier) {
  Value *Channel = Barrier.Op.has(Mod::Cluster)
                       ? B.getInt32(race::OutsideChannel)
                       : B.CreateAnd(Barrier.operand(Role::Id), 15);
  if (!Barrier.Op.has(Mod::Wait))
    call(B, "release", Channel);
  if (Barrier.Op.has(Mod::Arrive))
    return;
  Acquires |= Barrier.Op.has(Mod::Cluster);
  moveAfter(B, *Barrier.Call);
  call(B, "acquire", {Channel, B.getTrue()});
  gatherLanes(B);
}

void Races::prepare(IRBuilderBase &B, Instruction &I) {
  B.SetInsertPoint(&I);
  if (std::optional<PTXCall> Call = PTXCall::match(I);
      Call && isCollective(Call->Op))
    meetAsWarp(B);
}

void Races::synchronize(IRBuilderBase &B, Instruction &I) {
  B.SetInsertPoint(&I);
  std::optional<PTXCall> Call = PTXCall::match(I);
  if (!Call) {
    if (auto *Service = dyn_cast<CallInst>(&I);
        Service && is_contained({"cudaCGSynchronize", "cudaCGSynchronizeGrid"},
                                Service->getCalledOperand()->getName()))
      meet(B, I, "block");
    return;
  }
  const ptx::Operation &Op = Call->Op;
  if (Op.support() != ptx::Support::Translated)
    return;
  if (isCollective(Op)) {
    moveAfter(B, I);
    meetAsWarp(B);
  } else if (Call->has(Role::Barrier)) {
    useMBarrier(B, *Call);
  } else if (Call->has(Role::Members)) {
    meetInWarp(B, I, Call->operand(Role::Members));
  } else if (is_contained({Opcode::Shfl, Opcode::Vote}, Op.opcode())) {
    meetInWarp(B, I, gatherLanes(B));
  } else if (isBlockBarrier(Op) && (numbersOf(*Call) & Counted).none()) {
    meet(B, I, "block");
  } else if (is_contained({Opcode::Bar, Opcode::Barrier}, Op.opcode())) {
    passBarrier(B, *Call);
  }
}

void Races::finish(CheckInfo &Info) {
  if (!Acquires)
    for (Instruction *Release : Releases)
      Release->eraseFromParent();
  Info.Watched = Named.shared();
  Info.CellShift = Log2(CellSize);
  IRBuilder<> B(&startOf(Kernel));
  locateAtStart(B);
  call(B, "clear",
       {readBlockSize(B), Named.countPlaces(B), B.getInt32(Info.CellShift)});
  emitPTX(B, {Opcode::Bar, {Mod::Sync}}, B.getInt32(0));
  call(B, "begin");
}
