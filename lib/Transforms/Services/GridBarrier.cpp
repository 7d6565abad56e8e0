//===- GridBarrier.cpp - The device runtime's barrier ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Numba and older toolkits call two functions of CUDA's device runtime to
// synchronise a grid. The handle is the workspace of a cooperative launch, and
// the barrier is the one that newer toolkits inline:
//
//   cudaCGSynchronize(handle)   =>   bar.sync 0
//                                    if (thread == 0) {
//                                      old = atom.add [handle + 4], share
//                                      while (top bit of [handle + 4] is as in
//                                      old);
//                                    }
//                                    bar.sync 0
//
//===----------------------------------------------------------------------===//

#include "ServiceCalls.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

static Value *readWorkspace(IRBuilderBase &B, ArrayRef<Value *>) {
  auto Read = [&](SpecialRegister Half) {
    return B.CreateZExt(readSpecialRegister(B, {Half}), B.getInt64Ty());
  };
  Value *High = B.CreateShl(Read(SpecialRegister::Envreg1), 32);
  return B.CreateOr(High, Read(SpecialRegister::Envreg2));
}

/// The shares of all blocks add up to the counter's top bit.
static Value *shareOfBlock(IRBuilderBase &B) {
  Value *Blocks = B.getInt32(1), *Ids = B.getInt32(0);
  for (auto Axis : {RegisterRead::X, RegisterRead::Y, RegisterRead::Z}) {
    Blocks = B.CreateMul(
        Blocks, readSpecialRegister(B, {SpecialRegister::Nctaid, Axis}));
    Ids =
        B.CreateOr(Ids, readSpecialRegister(B, {SpecialRegister::Ctaid, Axis}));
  }
  Value *Rest = B.CreateSub(B.getInt32(0x80000001), Blocks);
  return B.CreateSelect(B.CreateIsNull(Ids), Rest, B.getInt32(1));
}

static Value *synchronize(IRBuilderBase &B, ArrayRef<Value *> Arguments) {
  Value *Handle = Arguments.front();
  stopIf(B, B.CreateIsNull(Handle), Status::Trap);
  Instruction *Next = &*B.GetInsertPoint();
  emitPTX(B, {Opcode::Bar, {Mod::Sync}}, B.getInt32(0));
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateIsNull(readThreadIndex(B)),
                                             Next, /*Unreachable=*/false));
  Value *Counter = B.CreatePtrAdd(
      B.CreateIntToPtr(Handle, B.getPtrTy(nvvm::Global)), B.getInt64(4));
  Value *Old =
      emitPTX(B,
              {Opcode::Atom,
               {Mod::Release, Mod::Gpu, Mod::Global, Mod::Add, ptx::Type::U32}},
              {Counter, shareOfBlock(B)});
  emitWaitLoop(*B.GetInsertPoint(), [&](IRBuilderBase &B) {
    Value *Now = emitPTX(
        B, {Opcode::Ld, {Mod::Acquire, Mod::Gpu, Mod::Global, ptx::Type::B32}},
        Counter);
    return B.CreateIsNeg(B.CreateXor(Now, Old));
  });
  B.SetInsertPoint(Next);
  emitPTX(B, {Opcode::Bar, {Mod::Sync}}, B.getInt32(0));
  return B.getInt32(0);
}

bool GridBarrierPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed =
      replaceServiceCalls(M, "cudaCGGetIntrinsicHandle", {32}, readWorkspace);
  for (StringRef Name : {"cudaCGSynchronize", "cudaCGSynchronizeGrid"})
    Changed |= replaceServiceCalls(M, Name, {64, 32}, synchronize);
  return Changed;
}
