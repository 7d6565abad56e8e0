//===- Clusters.cpp - The barrier and the addresses of a cluster ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Threads arrive at the cluster's barrier and wait for it separately, and may
// use the block's barriers in between. So it is a counter in the shared memory
// of the first block:
//
//   barrier.cluster.arrive   =>   cluster_arrive(@barrier, thread, false)
//   barrier.cluster.wait     =>   while (phase(@barrier) != awaited[thread]);
//   exit                     =>   cluster_arrive(@barrier, thread, true); exit
//
// `mapa` changes the byte of an address that names its block; see Grid.h. In a
// cluster of one block it changes nothing.
//
//===----------------------------------------------------------------------===//

#include "Async.h"
#include "ptx2spv/DeviceLib/Barriers.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/References.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using device::ClusterBarrier;
using ptx::Mod;
using ptx::Opcode;

static Value *countsOf(IRBuilderBase &B, Value *Barrier) {
  static_assert(offsetof(ClusterBarrier, State) == 0);
  return mapToBlock(B, Barrier, B.getInt32(0));
}

static Value *awaitedPhase(IRBuilderBase &B, Value *Barrier) {
  return B.CreatePtrAdd(
      B.CreatePtrAdd(Barrier, B.getInt32(offsetof(ClusterBarrier, Awaited))),
      readThreadIndex(B));
}

static void setUp(Function &Kernel, Value *Barrier) {
  IRBuilder<> B(&startOf(Kernel));
  B.CreateStore(B.getInt8(0), awaitedPhase(B, Barrier));
  emitPTX(B,
          {Opcode::St, {Mod::Relaxed, Mod::Cta, Mod::Shared, ptx::Type::B32}},
          {Barrier, B.getInt32(0)});
  emitPTX(B, {Opcode::Bar, {Mod::Sync}}, B.getInt32(0));
}

static void arrive(Instruction &Before, Value *Barrier, bool Exits) {
  IRBuilder<> B(&Before);
  Value *Threads =
      B.CreateMul(readBlockSize(B),
                  readSpecialRegister(B, {SpecialRegister::ClusterNctarank}));
  callDeviceLib(B, "cluster_arrive", B.getVoidTy(),
                {countsOf(B, Barrier), awaitedPhase(B, Barrier), Threads,
                 B.getInt1(Exits)});
}

static void wait(Instruction &Before, Value *Barrier) {
  IRBuilder<> B(&Before);
  Value *Awaited = B.CreateZExt(
      B.CreateLoad(B.getInt8Ty(), awaitedPhase(B, Barrier)), B.getInt32Ty());
  Value *Counts = countsOf(B, Barrier);
  emitWaitLoop(Before, [&](IRBuilderBase &B) {
    Value *State = emitPTX(
        B, {Opcode::Ld, {Mod::Acquire, Mod::Cta, Mod::Shared, ptx::Type::B32}},
        Counts);
    return B.CreateICmpEQ(B.CreateLShr(State, ClusterBarrier::Phase), Awaited);
  });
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
                          const LoweringOptions &Options) {
  if (Functions.empty())
    return false;
  Value *Barrier = createScratch(M, "cluster", sizeof(ClusterBarrier));
  for (Function *F : Functions) {
    if (isKernel(*F)) {
      noteEmulation(*F, "cluster-barrier");
      // Another block might arrive first. The host clears the memory instead.
      if (!Options.Resident)
        setUp(*F, Barrier);
    } else if (isExported(*F, Options.Linkable))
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

static std::optional<Values> lowerInOneBlock(IRBuilderBase &B,
                                             const PTXCall &Call) {
  if (Call.Op.opcode() == Opcode::Mapa)
    return Values{Call.operand(Role::A)};
  if (Call.Op.opcode() == Opcode::Getctarank)
    return Values{B.getInt32(0)};
  return std::nullopt;
}

static Value *rankOf(IRBuilderBase &B, Value *Address) {
  Value *Owner = ownerOf(B, Address);
  return B.CreateSelect(
      B.CreateIsNull(Owner),
      readSpecialRegister(B, {SpecialRegister::ClusterCtarank}),
      B.CreateSub(Owner, B.getInt32(FirstOwner)));
}

static std::optional<Values> lowerAcrossBlocks(IRBuilderBase &B,
                                               const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  if (!is_contained({Opcode::Getctarank, Opcode::Mapa, Opcode::Isspacep},
                    Op.opcode()))
    return std::nullopt;
  Value *Address = Call.operand(Role::A);
  if (Op.opcode() == Opcode::Getctarank)
    return Values{rankOf(B, Address)};
  if (Op.opcode() == Opcode::Mapa) {
    Value *Owner =
        B.CreateAdd(Call.operand(Role::Rank), B.getInt32(FirstOwner));
    Value *Step =
        B.CreateShl(B.CreateSub(Owner, ownerOf(B, Address)), OwnerShift);
    return Values{B.CreateAdd(Address, B.CreateSExt(Step, Address->getType()))};
  }
  if (Op.space() != ptx::Space::Shared || Op.has(Mod::SharedCluster))
    return std::nullopt;
  Value *IsInCluster = B.Insert(Call.Call->clone());
  if (Address->getType()->isPointerTy())
    Address = B.CreatePtrToInt(Address, B.getInt64Ty());
  Value *Own = readSpecialRegister(B, {SpecialRegister::ClusterCtarank});
  return Values{
      B.CreateAnd(IsInCluster, B.CreateICmpEQ(rankOf(B, Address), Own))};
}

static bool reachesOtherBlocks(Instruction &I) {
  return isClusterBarrier(I) || PTXCall::is(I, Opcode::Mapa) ||
         PTXCall::is(I, Opcode::Getctarank);
}

/// Has \p Kernel fail at once. Its body stays, for what the reflection says.
static void failUnlessResident(Function &Kernel) {
  BasicBlock *Body = openStart(Kernel);
  BasicBlock *Fail = BasicBlock::Create(Kernel.getContext(), "fail", &Kernel);
  IRBuilder<> B(&Kernel.getEntryBlock());
  locateAtStart(B);
  B.CreateCondBr(spirv::createOpaqueZero(B, B.getInt1Ty()), Body, Fail);
  B.SetInsertPoint(Fail);
  emitStatus(B, Status::NotResident);
  B.CreateRetVoid();
}

bool ClustersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  const RareInstructions &All = RareInstructions::of(M, AM);
  FunctionSet Reaching = functionsReaching(All.select(reachesOtherBlocks));
  if (Reaching.empty())
    return false;
  lowerBarriers(M, functionsReaching(All.select(isClusterBarrier)), Options);

  auto SpansBlocks = [&](Function &F) {
    return Reaching.contains(&F) && clusterOf(F).volume() > 1;
  };
  for (const KernelFunctions &Own :
       separateKernels(functionsCalleesFirst(M), SpansBlocks)) {
    marks::NeedsRuntime.set(*Own.front());
    if (!Options.Resident)
      failUnlessResident(*Own.front());
    else
      for (Function *F : Own)
        replacePTXCalls(findPTXCalls(*F), lowerAcrossBlocks);
  }
  AM.invalidate(M, PreservedAnalyses::none());
  replacePTXCalls(RareInstructions::of(M, AM).ptxCalls(), lowerInOneBlock);
  return true;
}
