//===- SpecialRegisters.cpp - %tid and its kind ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Special registers become SPIR-V built-in variables, or arithmetic on them:
//
//   %laneid   =>   ((tid.z * ntid.y + tid.y) * ntid.x + tid.x) & 31
//
// A warp is 32 consecutive linear thread indices, whatever the device's
// sub-groups are. The device is shown as one multiprocessor, and every cluster
// holds one block.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;
using namespace ptx2spv;

/// A lane mask is a \p Pattern shifted to the lane, or the complement of one.
static Value *laneMask(IRBuilderBase &B, uint32_t Pattern) {
  Value *Lane = B.CreateAnd(readThreadIndex(B), WarpSize - 1);
  return B.CreateShl(B.getInt32(Pattern), Lane);
}

/// Where cooperative groups keep the state of tiles of several warps. Their
/// header counts on 288 bytes, which it initialises itself.
static Value *reservedSharedMemory(IRBuilderBase &B) {
  constexpr StringLiteral Name = "__ptx2spv_reserved";
  Module &M = *B.GetInsertBlock()->getModule();
  GlobalVariable *Memory = M.getNamedGlobal(Name);
  if (!Memory)
    Memory = createVariable(M, Name, ArrayType::get(B.getInt8Ty(), 288),
                            nvvm::Shared, Align(8));
  return B.Insert(new PtrToIntInst(Memory, B.getInt32Ty()));
}

/// Null for a register that has no meaning off NVIDIA's hardware and driver.
static Value *valueOf(IRBuilderBase &B, RegisterRead Read) {
  if (Read.Component == RegisterRead::W)
    return B.getInt32(0);
  switch (Read.Register) {
    using enum SpecialRegister;
  case Tid:
    return spirv::readBuiltin(B, "LocalInvocationId", Read.Component);
  case Ntid:
    return spirv::readBuiltin(B, "WorkgroupSize", Read.Component);
  case Ctaid:
  case Clusterid:
    return spirv::readBuiltin(B, "WorkgroupId", Read.Component);
  case Nctaid:
  case Nclusterid:
    return spirv::readBuiltin(B, "NumWorkgroups", Read.Component);
  case ClusterCtaid:
  case ClusterCtarank:
  case IsExplicitCluster:
  case Smid:
  case CurrentGraphExec:
    return B.getInt32(0);
  case ClusterNctaid:
  case ClusterNctarank:
  case Nsmid:
    return B.getInt32(1);
  case Nwarpid:
    return B.getInt32(TargetEnv::MaxBlockThreads / WarpSize);
  case Laneid:
    return B.CreateAnd(readThreadIndex(B), WarpSize - 1);
  case Warpid:
    return B.CreateLShr(readThreadIndex(B), Log2_32(WarpSize));
  case LanemaskEq:
    return laneMask(B, 1);
  case LanemaskGe:
    return laneMask(B, ~0U);
  case LanemaskGt:
    return laneMask(B, ~1U);
  case LanemaskLt:
    return B.CreateNot(laneMask(B, ~0U));
  case LanemaskLe:
    return B.CreateNot(laneMask(B, ~1U));
  case Reserved1:
    return reservedSharedMemory(B);
  default:
    return nullptr;
  }
}

/// Whether the value of \p Read matters. CUDA's headers read registers that
/// they then do not use.
static bool hasEffect(Instruction &Read) {
  SmallSetVector<User *, 8> Users;
  Users.insert(Read.user_begin(), Read.user_end());
  for (size_t I = 0; I != Users.size(); ++I) {
    auto *User = cast<Instruction>(Users[I]);
    if (User->mayReadOrWriteMemory() || User->isTerminator() ||
        isa<CallInst>(User))
      return true;
    Users.insert(User->user_begin(), User->user_end());
  }
  return false;
}

bool SpecialRegistersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Changed = false;
  // No register changes, so a function reads each once, at its entry.
  std::map<std::tuple<Function *, RegisterRead, Type *>, Value *> Known;
  for (Instruction *Read : RareInstructions::of(M, AM).all()) {
    std::optional<RegisterRead> Register = matchSpecialRegister(*Read);
    if (!Register)
      continue;
    Function &F = *Read->getFunction();
    IRBuilder<> B(&startOf(F));
    Value *&V = Known[{&F, *Register, Read->getType()}];
    // Most kernels that read this one do not use it, and need no memory.
    if (!V &&
        (Register->Register != SpecialRegister::Reserved1 || hasEffect(*Read)))
      if (Value *New = valueOf(B, *Register))
        V = B.CreateZExtOrTrunc(New, Read->getType());
    if (!V && hasEffect(*Read))
      refuseAndGoOn(*Read,
                    "'%" + Register->str() +
                        "' is valid PTX, but an OpenCL kernel cannot know it");
    if (Register->Register == SpecialRegister::Smid ||
        Register->Register == SpecialRegister::Nsmid)
      noteEmulation(F, "smid");
    Read->replaceAllUsesWith(V ? V : Constant::getNullValue(Read->getType()));
    Read->eraseFromParent();
    Changed = true;
  }
  return Changed;
}
