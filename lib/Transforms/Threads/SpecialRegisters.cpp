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

#include "Block.h"
#include "Passes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Builtins.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;
using namespace ptx2spv;

static std::optional<unsigned> constantValue(StringRef Name) {
  return StringSwitch<std::optional<unsigned>>(Name)
      .Cases("cluster_ctaid", "cluster_ctarank", "is_explicit_cluster", 0)
      .Cases("cluster_nctaid", "cluster_nctarank", 1)
      .Cases("smid", "current_graph_exec", 0)
      .Case("nsmid", 1)
      .Case("nwarpid", MaxBlockSize / WarpSize)
      .Case("warpsize", WarpSize)
      .Default(std::nullopt);
}

static StringRef builtinFor(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("tid", "LocalInvocationId")
      .Case("ntid", "WorkgroupSize")
      .Cases("ctaid", "clusterid", "WorkgroupId")
      .Cases("nctaid", "nclusterid", "NumWorkgroups")
      .Default({});
}

/// A lane mask is a pattern shifted to the lane, or the complement of one.
static Value *laneMask(IRBuilderBase &B, StringRef Relation) {
  uint32_t Pattern = StringSwitch<uint32_t>(Relation)
                         .Case("eq", 1)
                         .Cases("ge", "lt", ~0U)
                         .Default(~1U);
  Value *Lane = B.CreateAnd(readThreadIndex(B), WarpSize - 1);
  Value *Mask = B.CreateShl(B.getInt32(Pattern), Lane);
  return Relation.starts_with("l") ? B.CreateNot(Mask) : Mask;
}

/// Null for a register that has no meaning off NVIDIA's hardware and driver.
static Value *valueOf(IRBuilderBase &B, StringRef Register) {
  auto [Name, Component] = Register.split('.');
  if (Component == "w")
    return B.getInt32(0);
  if (std::optional<unsigned> Constant = constantValue(Name))
    return B.getInt32(*Constant);
  if (StringRef Builtin = builtinFor(Name); !Builtin.empty())
    return spirv::readBuiltin(B, Builtin, StringRef("xyz").find(Component));
  if (Name == "laneid")
    return B.CreateAnd(readThreadIndex(B), WarpSize - 1);
  if (Name == "warpid")
    return B.CreateLShr(readThreadIndex(B), Log2_32(WarpSize));
  if (Name.consume_front("lanemask_"))
    return laneMask(B, Name);
  return nullptr;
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
  std::map<std::tuple<Function *, std::string, Type *>, Value *> Known;
  for (Instruction *Read : Census::of(M, AM).notable()) {
    std::optional<std::string> Register = matchSpecialRegister(*Read);
    // The sizes of shared memory have a pass of their own.
    if (!Register || StringRef(*Register).ends_with("_smem_size"))
      continue;
    Function &F = *Read->getFunction();
    IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *&V = Known[{&F, *Register, Read->getType()}];
    if (!V)
      if (Value *New = valueOf(B, *Register))
        V = B.CreateZExtOrTrunc(New, Read->getType());
    if (!V && hasEffect(*Read)) {
      refuse(*Read, "'%" + *Register +
                        "' is valid PTX, but an OpenCL kernel cannot know it");
      continue;
    }
    if (StringRef(*Register).ends_with("smid"))
      noteEmulation(F, "smid");
    Read->replaceAllUsesWith(V ? V : Constant::getNullValue(Read->getType()));
    Read->eraseFromParent();
    Changed = true;
  }
  return Changed;
}
