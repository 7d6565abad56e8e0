//===- Together.cpp - Meetings of a block that is together ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where every thread of the block reaches a meeting at once, a barrier is the
// device's own, and lanes exchange values through local memory:
//
//   r = meet.shuffle(m, v, lane)   =>   slots[thread] = v
//                                       barrier
//                                       r = slots[(thread & ~31) + lane]
//
// A slot must not be written again while another thread may still read it.
// Taking turns between two buffers saves the second barrier that this needs.
//
//===----------------------------------------------------------------------===//

#include "Strategies.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace ptx2spv;

static void emitBarrier(IRBuilderBase &B, uint32_t Memory) {
  Value *Scope = B.getInt32(spirv::Workgroup);
  spirv::callBuiltin(
      B, "ControlBarrier", B.getVoidTy(),
      {Scope, Scope, B.getInt32(spirv::SequentiallyConsistent | Memory)});
}

void ptx2spv::emitBlockBarrier(IRBuilderBase &B) {
  emitBarrier(B, spirv::WorkgroupMemory | spirv::CrossWorkgroupMemory);
}

namespace {
class TogetherLowering {
public:
  explicit TogetherLowering(Function &Kernel)
      : Kernel(Kernel), B(Kernel.getContext()) {}
  void run();

private:
  Value *lower(const Meeting &M);
  Value *shuffle(const Meeting &M);
  Value *ballot(const Meeting &M);
  Value *combine(const Meeting &M);
  Value *count(const Meeting &M);
  Value *any(const Meeting &M);

  Value *thread();
  Value *blockSize();
  Value *membersOf(const Meeting &M);
  unsigned post(Value *V);
  Value *slot(unsigned Buffer, Value *Thread);
  Value *read(unsigned Buffer, Value *Thread);
  void waitForScratch();

  Function &Kernel;
  IRBuilder<> B;
  GlobalVariable *Scratch = nullptr;
  Value *ThreadIndex = nullptr, *BlockSize = nullptr, *Existing = nullptr;
  /// For any(): two shared words, and how many votes there have been.
  GlobalVariable *Votes = nullptr;
  AllocaInst *Round = nullptr;
  /// The stores that are yet to be put under their conditions.
  SmallVector<std::pair<Value *, Instruction *>> Ballots;
  /// One bit for each buffer that some thread may yet read.
  unsigned Busy = 0;
};
} // namespace

static constexpr unsigned BothBuffers = 3;

Value *TogetherLowering::thread() {
  if (!ThreadIndex) {
    IRBuilder<> Entry(&startOf(Kernel));
    ThreadIndex = readThreadIndex(Entry);
  }
  return ThreadIndex;
}

Value *TogetherLowering::blockSize() {
  if (!BlockSize) {
    IRBuilder<> Entry(&startOf(Kernel));
    BlockSize = readBlockSize(Entry);
  }
  return BlockSize;
}

Value *TogetherLowering::slot(unsigned Buffer, Value *Thread) {
  unsigned Threads = maxWarps(Kernel) * WarpSize;
  if (!Scratch)
    Scratch = createScratch(*Kernel.getParent(), "exchange", 2 * Threads * 4);
  Value *Base = B.CreateConstGEP1_32(B.getInt32Ty(), Scratch, Buffer * Threads);
  return B.CreateGEP(B.getInt32Ty(), Base, Thread);
}

void TogetherLowering::waitForScratch() {
  emitBarrier(B, spirv::WorkgroupMemory);
  Busy = 0;
}

/// Shows \p V to the other threads, and returns the buffer that holds it.
unsigned TogetherLowering::post(Value *V) {
  if (Busy == BothBuffers)
    waitForScratch();
  unsigned Buffer = Busy & 1;
  B.CreateStore(
      V, B.CreateGEP(V->getType(), slot(Buffer, B.getInt32(0)), thread()));
  waitForScratch();
  return Buffer;
}

Value *TogetherLowering::read(unsigned Buffer, Value *Thread) {
  Busy |= 1U << Buffer;
  return B.CreateLoad(B.getInt32Ty(), slot(Buffer, Thread));
}

Value *TogetherLowering::shuffle(const Meeting &M) {
  unsigned Buffer = post(M.value());
  Value *First = B.CreateAnd(thread(), ~(WarpSize - 1));
  Value *Source = B.CreateOr(First, M.operand());
  Value *Posted = read(Buffer, Source);
  std::optional<Dim3> Shape = marks::RequiredThreads.get(Kernel);
  if (Shape && threadsIn(*Shape) % WarpSize == 0)
    return Posted;
  // A lane that the last warp lacks has posted nothing.
  return B.CreateSelect(B.CreateICmpULT(Source, blockSize()), Posted,
                        B.getInt32(0));
}

Value *TogetherLowering::membersOf(const Meeting &M) {
  if (!Existing) {
    IRBuilder<> Entry(cast<Instruction>(thread())->getNextNode());
    Existing = readExistingLanes(Entry, thread());
  }
  return M.hasMembers() ? B.CreateAnd(Existing, M.members()) : Existing;
}

/// With a byte for each vote, a thread reads those of its warp in a few loads.
Value *TogetherLowering::ballot(const Meeting &M) {
  if (match(M.value(), PatternMatch::m_One()))
    return membersOf(M);
  unsigned Buffer = post(B.CreateTrunc(M.value(), B.getInt8Ty()));
  Busy |= 1U << Buffer;
  Value *Voters = callDeviceLib(B, "count_votes", B.getInt32Ty(),
                                {thread(), slot(Buffer, B.getInt32(0))});
  return B.CreateAnd(Voters, membersOf(M));
}

/// The first member works out the results of all.
Value *TogetherLowering::combine(const Meeting &M) {
  Value *Thread = thread();
  Value *Members = membersOf(M);
  unsigned Buffer = post(M.value());
  callDeviceLib(B, "combine_lanes", B.getVoidTy(),
                {B.getInt32(unsigned(M.Kind)), Members, Thread,
                 slot(Buffer, B.getInt32(0)), slot(1 - Buffer, B.getInt32(0))});
  waitForScratch();
  return read(1 - Buffer, Thread);
}

Value *TogetherLowering::count(const Meeting &M) {
  Value *Thread = thread();
  Value *First = B.getInt32(0);
  unsigned Buffer = post(M.value());
  callDeviceLib(
      B, "sum_warps", B.getVoidTy(),
      {Thread, blockSize(), slot(Buffer, First), slot(1 - Buffer, First)});
  emitBlockBarrier(B);
  Busy = 1U << (1 - Buffer);
  return callDeviceLib(B, "sum_block", B.getInt32Ty(),
                       {blockSize(), slot(1 - Buffer, First)});
}

/// Threads vote by storing the number of the round, so no word is ever cleared.
Value *TogetherLowering::any(const Meeting &M) {
  Type *Word = B.getInt32Ty();
  if (!Votes) {
    Votes = createScratch(*Kernel.getParent(), "votes", 8);
    IRBuilder<> Entry(&startOf(Kernel));
    Round = Entry.CreateAlloca(Word);
    Entry.CreateStore(B.getInt32(0), Round);
    Entry.CreateStore(B.getInt64(0), Votes);
    emitBarrier(Entry, spirv::WorkgroupMemory);
  }
  Value *Number = B.CreateAdd(B.CreateLoad(Word, Round), B.getInt32(1));
  B.CreateStore(Number, Round);
  Value *Box = B.CreateGEP(Word, Votes, B.CreateAnd(Number, 1));
  Ballots.push_back({B.CreateIsNotNull(M.value()), B.CreateStore(Number, Box)});
  waitForScratch();
  return B.CreateZExt(B.CreateICmpEQ(B.CreateLoad(Word, Box), Number), Word);
}

Value *TogetherLowering::lower(const Meeting &M) {
  B.SetInsertPoint(M.Call);
  switch (M.Kind) {
  case MeetingKind::Sync:
  case MeetingKind::Barrier:
    emitBlockBarrier(B);
    Busy = 0;
    return nullptr;
  case MeetingKind::Shuffle:
    return shuffle(M);
  case MeetingKind::Ballot:
    return ballot(M);
  case MeetingKind::Count:
    return count(M);
  case MeetingKind::Any:
    return any(M);
  default:
    return combine(M);
  }
}

/// Whether \p BB, which is yet to be lowered, will leave both buffers free.
static bool endsWithBarrier(BasicBlock &BB) {
  for (Instruction &I : reverse(BB))
    if (std::optional<Meeting> M = Meeting::match(I))
      return is_contained(
          {MeetingKind::Sync, MeetingKind::Barrier, MeetingKind::Any}, M->Kind);
  return false;
}

void TogetherLowering::run() {
  DenseMap<BasicBlock *, unsigned> BusyAfter;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Kernel)) {
    Busy = 0;
    for (BasicBlock *Predecessor : predecessors(BB)) {
      if (auto Known = BusyAfter.find(Predecessor); Known != BusyAfter.end())
        Busy |= Known->second;
      else if (!endsWithBarrier(*Predecessor))
        Busy = BothBuffers;
    }
    for (Instruction &I : make_early_inc_range(*BB))
      if (std::optional<Meeting> M = Meeting::match(I))
        M->replaceWith(lower(*M));
    BusyAfter[BB] = Busy;
  }
  if (!Round)
    return;
  for (auto [Condition, Store] : Ballots)
    Store->moveBefore(
        SplitBlockAndInsertIfThen(Condition, Store, /*Unreachable=*/false));
  DominatorTree Dominators(Kernel);
  PromoteMemToReg(Round, Dominators);
}

void ptx2spv::lowerTogether(Function &Kernel) {
  TogetherLowering(Kernel).run();
}
