//===- Clusters.cpp - Clusters of one block -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In a cluster of one block every shared address is the block's own, and every
// rank is 0. The cluster's barrier is still not the block's: threads arrive and
// wait separately, and may use the block's barriers in between. So it is a
// counter in shared memory, set up at the start of each kernel that needs it:
//
//   barrier.cluster.arrive   =>   cluster_arrive(@barrier, thread, false)
//   barrier.cluster.wait     =>   while (phase(@barrier) != awaited[thread]);
//   exit                     =>   cluster_arrive(@barrier, thread, true); exit
//
//===----------------------------------------------------------------------===//

#include "Async.h"
#include "ptx2spv/DeviceLib/Barriers.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/References.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using device::ClusterBarrier;
using ptx::Mod;
using ptx::Opcode;

Value *ptx2spv::ifOwnBlock(IRBuilderBase &B, const PTXCall &Call,
                           Value *Amount) {
  Value *Blocks = Call.operand(Role::Blocks);
  if (!Blocks)
    return Amount;
  return B.CreateSelect(B.CreateIsNotNull(B.CreateAnd(Blocks, 1)), Amount,
                        B.getInt32(0));
}

static Value *awaitedPhase(IRBuilderBase &B, Value *Barrier) {
  return B.CreatePtrAdd(
      B.CreatePtrAdd(Barrier, B.getInt32(offsetof(ClusterBarrier, Awaited))),
      readThreadIndex(B));
}

static void setUp(Function &Kernel, Value *Barrier) {
  IRBuilder<> B(&startOf(Kernel));
  B.CreateStore(B.getInt8(0), awaitedPhase(B, Barrier));
  Value *State =
      B.CreateMul(readBlockSize(B), B.getInt32(1 << ClusterBarrier::Pending |
                                               1 << ClusterBarrier::Live));
  emitPTX(B,
          {Opcode::St, {Mod::Relaxed, Mod::Cta, Mod::Shared, ptx::Type::B32}},
          {Barrier, State});
  emitPTX(B, {Opcode::Bar, {Mod::Sync}}, B.getInt32(0));
  noteEmulation(Kernel, "cluster-barrier");
}

static void arrive(Instruction &Before, Value *Barrier, bool Exits) {
  IRBuilder<> B(&Before);
  callDeviceLib(B, "cluster_arrive", B.getVoidTy(),
                {Barrier, readThreadIndex(B), B.getInt1(Exits)});
}

static void wait(Instruction &Before, Value *Barrier) {
  IRBuilder<> B(&Before);
  Value *Awaited = B.CreateZExt(
      B.CreateLoad(B.getInt8Ty(), awaitedPhase(B, Barrier)), B.getInt32Ty());
  BasicBlock *Loop = SplitBlock(Before.getParent(), &Before);
  BasicBlock *Rest = SplitBlock(Loop, &Before);
  Loop->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Loop);
  Value *State = emitPTX(
      B, {Opcode::Ld, {Mod::Acquire, Mod::Cta, Mod::Shared, ptx::Type::B32}},
      Barrier);
  B.CreateCondBr(
      B.CreateICmpEQ(B.CreateLShr(State, ClusterBarrier::Phase), Awaited), Rest,
      Loop);
}

static bool isClusterBarrier(Instruction &I) {
  return PTXCall::is(I, Opcode::Barrier) &&
         PTXCall::match(I)->Op.has(ptx::Mod::Cluster);
}

static void lowerBarriers(Function &F, Value *Barrier) {
  for (const PTXCall &Call : findPTXCalls(F)) {
    if (Call.Op.opcode() == Opcode::Exit)
      arrive(*Call.Call, Barrier, /*Exits=*/true);
    if (!isClusterBarrier(*Call.Call))
      continue;
    if (Call.Op.has(ptx::Mod::Wait))
      wait(*Call.Call, Barrier);
    else
      arrive(*Call.Call, Barrier, /*Exits=*/false);
    Call.replaceWith({});
  }
  if (isKernel(F))
    for (BasicBlock &Block : F)
      if (isa<ReturnInst>(Block.getTerminator()))
        arrive(Block.back(), Barrier, /*Exits=*/true);
}

static bool lowerBarriers(Module &M, const FunctionSet &Functions,
                          bool Linkable) {
  if (Functions.empty())
    return false;
  Value *Barrier = createScratch(M, "cluster", sizeof(ClusterBarrier));
  for (Function *F : Functions) {
    if (isKernel(*F))
      setUp(*F, Barrier);
    else if (isExported(*F, Linkable))
      refuse(*F, "a function that uses the cluster's barrier cannot be "
                 "exported; translate it together with its callers");
  }
  // Whatever they call may exit.
  SetVector<Constant *> Reached(Functions.begin(), Functions.end());
  References(M).addReached(Reached);
  for (Constant *C : Reached)
    if (auto *F = dyn_cast<Function>(C))
      lowerBarriers(*F, Barrier);
  return true;
}

static std::optional<Values> lowerAddress(IRBuilderBase &B,
                                          const PTXCall &Call) {
  if (Call.Op.opcode() == Opcode::Mapa)
    return Values{Call.operand(Role::A)};
  if (Call.Op.opcode() == Opcode::Getctarank)
    return Values{B.getInt32(0)};
  return std::nullopt;
}

bool ClustersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  const RareInstructions &All = RareInstructions::of(M, AM);
  FunctionSet Waiting = functionsReaching(All.select(isClusterBarrier));
  bool Changed = replacePTXCalls(All.ptxCalls(), lowerAddress);
  return lowerBarriers(M, Waiting, Options.Linkable) || Changed;
}
