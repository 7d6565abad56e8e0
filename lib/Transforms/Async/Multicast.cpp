//===- Multicast.cpp - Operations on several blocks -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Async.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;

Value *ptx2spv::mapToBlock(IRBuilderBase &B, Value *Pointer, Value *Rank) {
  return sharedPointer(
      B, emitPTX(B, {ptx::Opcode::Mapa, {Mod::SharedCluster, ptx::Type::U32}},
                 {sharedAddress(B, Pointer), Rank}));
}

void ptx2spv::forEachTarget(IRBuilderBase &B, const PTXCall &Call,
                            function_ref<void(AddressMap)> Emit) {
  Value *Mask = Call.operand(Role::Blocks);
  if (!Mask && !Call.Op.has(Mod::MulticastClusterAll))
    return Emit([](Value *Pointer) { return Pointer; });

  Mask = Mask ? B.CreateZExt(Mask, B.getInt32Ty()) : B.getInt32(~0U);
  auto [Body, Index] = insertCountedLoop(
      readSpecialRegister(B, {SpecialRegister::ClusterNctarank}), *Call.Call);
  Value *Rank = Index;
  B.SetInsertPoint(Body);
  Value *IsTarget = B.CreateIsNotNull(B.CreateAnd(B.CreateLShr(Mask, Rank), 1));
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsTarget, Body, /*Unreachable=*/false));
  B.SetCurrentDebugLocation(Call.Call->getDebugLoc());
  Emit([&](Value *Pointer) { return mapToBlock(B, Pointer, Rank); });
  B.SetInsertPoint(Call.Call);
}
