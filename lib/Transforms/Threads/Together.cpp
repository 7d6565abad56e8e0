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
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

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
  Value *combine(const Meeting &M);
  Value *count(const Meeting &M);

  Value *thread();
  unsigned post(Value *V);
  Value *slot(unsigned Buffer, Value *Thread);
  Value *read(unsigned Buffer, Value *Thread);
  void waitForScratch();

  Function &Kernel;
  IRBuilder<> B;
  GlobalVariable *Scratch = nullptr;
  Value *ThreadIndex = nullptr;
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
  B.CreateStore(V, slot(Buffer, thread()));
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
  std::optional<Extents> Shape = marks::RequiredThreads.get(Kernel);
  if (Shape && threadsIn(*Shape) % WarpSize == 0)
    return Posted;
  // A lane that the last warp lacks has posted nothing.
  return B.CreateSelect(B.CreateICmpULT(Source, readBlockSize(B)), Posted,
                        B.getInt32(0));
}

/// The first member works out the results of all.
Value *TogetherLowering::combine(const Meeting &M) {
  Value *Thread = thread();
  Value *Members = readExistingLanes(B, Thread);
  if (M.hasMembers())
    Members = B.CreateAnd(Members, M.members());
  if (M.Kind == MeetingKind::Ballot && match(M.value(), PatternMatch::m_One()))
    return Members;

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
      {Thread, readBlockSize(B), slot(Buffer, First), slot(1 - Buffer, First)});
  emitBlockBarrier(B);
  Busy = 1U << (1 - Buffer);
  return callDeviceLib(B, "sum_block", B.getInt32Ty(),
                       {readBlockSize(B), slot(1 - Buffer, First)});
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
  case MeetingKind::Count:
    return count(M);
  default:
    return combine(M);
  }
}

void TogetherLowering::run() {
  DenseMap<BasicBlock *, unsigned> BusyAfter;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Kernel)) {
    Busy = 0;
    for (BasicBlock *Predecessor : predecessors(BB)) {
      auto Known = BusyAfter.find(Predecessor);
      Busy |= Known == BusyAfter.end() ? BothBuffers : Known->second;
    }
    for (Instruction &I : make_early_inc_range(*BB))
      if (std::optional<Meeting> M = Meeting::match(I))
        M->replaceWith(lower(*M));
    BusyAfter[BB] = Busy;
  }
}

void ptx2spv::lowerTogether(Function &Kernel) {
  TogetherLowering(Kernel).run();
}
