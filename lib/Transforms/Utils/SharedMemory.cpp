//===- SharedMemory.cpp - Our own shared memory ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Variables.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

Value *ptx2spv::readSharedOrigin(IRBuilderBase &B) {
  Module &M = *B.GetInsertBlock()->getModule();
  GlobalVariable *Origin = M.getNamedGlobal(SharedOriginSymbol);
  if (!Origin)
    Origin = createVariable(M, SharedOriginSymbol, B.getInt32Ty(), nvvm::Shared,
                            Align(16));
  return sharedAddress(B, Origin);
}

// These insert instructions, where the builder would make constant expressions.

Value *ptx2spv::sharedAddress(IRBuilderBase &B, Value *Pointer) {
  if (Pointer->getType() != B.getPtrTy(nvvm::Shared))
    Pointer =
        B.Insert(new AddrSpaceCastInst(Pointer, B.getPtrTy(nvvm::Shared)));
  return B.Insert(new PtrToIntInst(Pointer, B.getInt32Ty()));
}

Value *ptx2spv::sharedPointer(IRBuilderBase &B, Value *Address) {
  return B.Insert(new IntToPtrInst(B.CreateZExt(Address, B.getInt64Ty()),
                                   B.getPtrTy(nvvm::Shared)));
}

Value *ptx2spv::createClearedScratch(Module &M, const Twine &Name,
                                     unsigned Words, const FunctionSet &Users,
                                     bool Linkable) {
  Value *Scratch = createScratch(M, Name, 4 * Words);
  for (Function *F : Users) {
    if (isExported(*F, Linkable))
      refuse(*F, "a function that uses the block's tensor cores cannot be "
                 "exported; translate it together with its callers");
    if (!isKernel(*F))
      continue;
    InstructionBuilder B(&startOf(*F));
    for (unsigned Word : seq(Words))
      B.CreateStore(B.getInt32(0),
                    B.CreateConstGEP1_32(B.getInt32Ty(), Scratch, Word));
    emitPTX(B, {Opcode::Bar, {Mod::Sync}}, B.getInt32(0));
  }
  return Scratch;
}

void ptx2spv::syncWarp(IRBuilderBase &B) {
  emitPTX(B, {Opcode::Bar, {Mod::Warp, Mod::Sync}}, B.getInt32(~0U));
}
