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
// sub-groups are. The device is shown as one multiprocessor.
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
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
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

/// Cooperative groups keep the state of tiles of several warps at offset 1.
/// Their header counts on 288 bytes, which it initialises itself.
static constexpr unsigned ReservedForTiles = 288;

static Value *reservedSharedMemory(IRBuilderBase &B) {
  constexpr StringLiteral Name = "__ptx2spv_reserved";
  Module &M = *B.GetInsertBlock()->getModule();
  GlobalVariable *Memory = M.getNamedGlobal(Name);
  if (!Memory)
    Memory = createVariable(M, Name,
                            ArrayType::get(B.getInt8Ty(), ReservedSharedBytes),
                            nvvm::Shared, Align(8));
  return B.Insert(new PtrToIntInst(Memory, B.getInt32Ty()));
}

/// Null unless \p Read is about the cluster, which has the \p Given shape or
/// else one block.
static Value *clusterValueOf(IRBuilderBase &B, RegisterRead Read,
                             std::optional<Dim3> Given) {
  Dim3 Shape = Given.value_or(Dim3());
  auto InClusters = [&](StringRef Builtin) {
    Value *Blocks = spirv::readBuiltin(B, Builtin, Read.Component);
    unsigned Each = Shape[Read.Component];
    return Each == 1 ? Blocks : B.CreateUDiv(Blocks, B.getInt64(Each));
  };
  switch (Read.Register) {
    using enum SpecialRegister;
  case Clusterid:
    return InClusters("WorkgroupId");
  case Nclusterid:
    return InClusters("NumWorkgroups");
  case ClusterCtaid:
    return readPlaceInCluster(B, Shape, Read.Component);
  case ClusterNctaid:
    return B.getInt32(Shape[Read.Component]);
  case ClusterCtarank:
    return readClusterRank(B, Shape);
  case ClusterNctarank:
    return B.getInt32(Shape.volume());
  case IsExplicitCluster:
    return B.getInt1(Given.has_value());
  default:
    return nullptr;
  }
}

/// Cooperative groups find the workspace of a cooperative launch in these two,
/// and take an address of 0 for an ordinary launch.
static bool holdsWorkspace(SpecialRegister Register) {
  return Register == SpecialRegister::Envreg1 ||
         Register == SpecialRegister::Envreg2;
}

/// Null for a register that has no meaning off NVIDIA's hardware and driver.
static Value *valueOf(IRBuilderBase &B, RegisterRead Read,
                      std::optional<Dim3> Cluster, KernelABI ABI) {
  if (Read.Component == RegisterRead::W)
    return B.getInt32(0);
  if (holdsWorkspace(Read.Register) && ABI == KernelABI::Context) {
    Value *Address = readHiddenArgument(B, HiddenArgument::Workspace);
    return Read.Register == SpecialRegister::Envreg1 ? B.CreateLShr(Address, 32)
                                                     : Address;
  }
  if (Read.Register >= SpecialRegister::Envreg0 &&
      Read.Register <= SpecialRegister::Envreg31)
    return B.getInt32(0);
  switch (Read.Register) {
    using enum SpecialRegister;
  case Tid:
    return spirv::readBuiltin(B, "LocalInvocationId", Read.Component);
  case Ntid:
    return spirv::readBuiltin(B, "WorkgroupSize", Read.Component);
  case Ctaid:
    return spirv::readBuiltin(B, "WorkgroupId", Read.Component);
  case Nctaid:
    return spirv::readBuiltin(B, "NumWorkgroups", Read.Component);
  case Gridid:
    return ABI == KernelABI::Context
               ? readHiddenArgument(B, HiddenArgument::GridId)
               : nullptr;
  case Smid:
  case CurrentGraphExec:
    return B.getInt32(0);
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
  case ReservedBegin:
  case Reserved1:
    return reservedSharedMemory(B);
  case Reserved0:
    return B.CreateAdd(reservedSharedMemory(B), B.getInt32(ReservedForTiles));
  case ReservedEnd:
    return B.CreateAdd(reservedSharedMemory(B),
                       B.getInt32(ReservedSharedBytes));
  case ReservedCap:
    return B.getInt32(ReservedSharedBytes);
  default:
    return clusterValueOf(B, Read, Cluster);
  }
}

/// Whether a kernel needs memory or an argument for \p Register.
static bool isCostly(SpecialRegister Register) {
  using enum SpecialRegister;
  return holdsWorkspace(Register) ||
         is_contained(
             {ReservedBegin, ReservedEnd, Reserved0, Reserved1, Gridid},
             Register);
}

/// Gives each kernel that has a cluster its own functions that read registers.
static DenseMap<Function *, std::optional<Dim3>>
separateClusters(Module &M, ModuleAnalysisManager &AM) {
  auto HasCluster = [](Function &F) {
    return marks::ClusterSize.get(F).has_value();
  };
  DenseMap<Function *, std::optional<Dim3>> Shapes;
  if (none_of(M, HasCluster))
    return Shapes;
  FunctionSet Reading = functionsReaching(RareInstructions::of(M, AM).select(
      [](Instruction &I) { return matchSpecialRegister(I).has_value(); }));
  for (const KernelFunctions &Own :
       separateKernels(Reading.getArrayRef(), HasCluster))
    for (Function *F : Own)
      Shapes[F] = clusterOf(*Own.front());
  AM.invalidate(M, PreservedAnalyses::none());
  return Shapes;
}

bool SpecialRegistersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  DenseMap<Function *, std::optional<Dim3>> Clusters = separateClusters(M, AM);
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
    if (!V && (!isCostly(Register->Register) || hasEffect(*Read)))
      if (Value *New = valueOf(B, *Register, Clusters.lookup(&F), Options.ABI))
        V = B.CreateZExtOrTrunc(New, Read->getType());
    if (!V && hasEffect(*Read))
      refuseAndGoOn(*Read, "'%" + Register->str() + "' is valid PTX, but " +
                               (Register->Register == SpecialRegister::Gridid
                                    ? "it needs --abi=context"
                                    : "an OpenCL kernel cannot know it"));
    if (Register->Register == SpecialRegister::Smid ||
        Register->Register == SpecialRegister::Nsmid)
      noteEmulation(F, "smid");
    Read->replaceAllUsesWith(V ? V : Constant::getNullValue(Read->getType()));
    Read->eraseFromParent();
    Changed = true;
  }
  return Changed;
}
