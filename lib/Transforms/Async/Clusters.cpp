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

#include "../../DeviceLib/Async/Barriers.h"
#include "../Threads/Block.h"
#include "Async.h"
#include "Passes.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using device::ClusterBarrier;
using ptx::Opcode;

Value *ptx2spv::ifOwnBlock(IRBuilderBase &B, Value *Blocks, Value *Amount) {
  return B.CreateSelect(B.CreateIsNotNull(B.CreateAnd(Blocks, 1)), Amount,
                        B.getInt32(0));
}

static Value *awaitedPhase(IRBuilderBase &B, Value *Barrier) {
  return B.CreatePtrAdd(
      B.CreatePtrAdd(Barrier, B.getInt32(offsetof(ClusterBarrier, Awaited))),
      readThreadIndex(B));
}

static void setUp(Function &Kernel, Value *Barrier) {
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  B.CreateStore(B.getInt8(0), awaitedPhase(B, Barrier));
  Value *State =
      B.CreateMul(readBlockSize(B), B.getInt32(1 << ClusterBarrier::Pending |
                                               1 << ClusterBarrier::Live));
  emitPTX(B, "st.relaxed.cta.shared.b32", nullptr, {Barrier, State});
  emitPTX(B, "bar.sync", nullptr, {B.getInt32(0)});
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
  Value *State =
      emitPTX(B, "ld.acquire.cta.shared.b32", B.getInt32Ty(), {Barrier});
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

static bool lowerBarriers(Module &M, FunctionSet Functions, bool Linkable) {
  if (Functions.empty())
    return false;
  Value *Barrier = createScratch(M, "cluster", sizeof(ClusterBarrier));
  for (Function *F : Functions) {
    if (isKernel(*F))
      setUp(*F, Barrier);
    else if (Linkable && !F->hasLocalLinkage())
      refuse(*F, "a function that uses the cluster's barrier cannot be "
                 "exported; translate it together with its callers");
  }
  // Whatever they call may exit.
  for (size_t I = 0; I != Functions.size(); ++I)
    for (Instruction &Inst : instructions(*Functions[I]))
      if (auto *Call = dyn_cast<CallInst>(&Inst))
        if (Function *Callee = Call->getCalledFunction())
          Functions.insert(Callee);
  for (Function *F : Functions)
    lowerBarriers(*F, Barrier);
  return true;
}

static std::optional<Values> lowerAddress(IRBuilderBase &B,
                                          const PTXCall &Call) {
  if (Call.Op.opcode() == Opcode::Mapa)
    return Values{Call.argument(0)};
  if (Call.Op.opcode() == Opcode::Getctarank)
    return Values{B.getInt32(0)};
  return std::nullopt;
}

bool ClustersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  const Census &All = Census::of(M, AM);
  FunctionSet Waiting = functionsRunning(All.select(isClusterBarrier));
  bool Changed = replacePTXCalls(All, lowerAddress);
  return lowerBarriers(M, std::move(Waiting), Options.Linkable) || Changed;
}
