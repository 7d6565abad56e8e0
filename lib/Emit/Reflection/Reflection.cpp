//===- Reflection.cpp - What a host needs to know -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the reflection off a lowered module.
//
//===----------------------------------------------------------------------===//

#include "Requirements.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Layout/Marks.h"
#include "ptx2spv/Support/ABI.h"
#include "ptx2spv/Support/NVVM.h"
#include "ptx2spv/Transforms/CallOrder.h"
#include "ptx2spv/Transforms/LoweringPass.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// What a function needs, together with all that it calls.
struct Summary {
  uint64_t PrivateBytes = 0;
  std::set<StringRef> Emulated;
};

} // namespace

static void addOwnNeeds(const Function &F, Summary &S) {
  const DataLayout &DL = F.getDataLayout();
  for (StringRef What : emulationsOf(F))
    S.Emulated.insert(What);
  uint64_t Bytes = 0;
  for (const Argument &Parameter : F.args())
    Bytes += Parameter.getPassPointeeByValueCopySize(DL);
  // SPIR-V has a function's variables first.
  for (const Instruction &I : F.getEntryBlock()) {
    const auto *Object = dyn_cast<AllocaInst>(&I);
    if (!Object)
      break;
    Bytes = alignTo(Bytes, Object->getAlign()) +
            Object->getAllocationSize(DL).value_or(TypeSize::getZero());
  }
  S.PrivateBytes += Bytes;
}

static DenseMap<const Function *, Summary> summarize(Module &M) {
  DenseMap<const Function *, Summary> Summaries;
  for (const CallComponent &Component : calleesFirst(M))
    for (const Function *F : Component.Functions) {
      addOwnNeeds(*F, Summaries[F]);
      const Summary Whole = Summaries[F];
      for (const User *U : F->users())
        if (const auto *Call = dyn_cast<CallInst>(U)) {
          Summary &Caller = Summaries[Call->getFunction()];
          Caller.PrivateBytes =
              std::max(Caller.PrivateBytes, Whole.PrivateBytes);
          Caller.Emulated.insert(Whole.Emulated.begin(), Whole.Emulated.end());
        }
    }
  return Summaries;
}

static uint64_t numberIn(Attribute A) {
  uint64_t Number = 0;
  A.getValueAsString().getAsInteger(10, Number);
  return Number;
}

static std::optional<Dim3> blockShapeIn(Attribute A) {
  if (!A.isValid())
    return std::nullopt;
  auto [X, Y, Z] = abi::parseBlockShape(A.getValueAsString());
  return Dim3{X, Y, Z};
}

static ParameterInfo reflectParameter(const Argument &Parameter) {
  Type *Ty = Parameter.hasByValAttr() ? Parameter.getParamByValType()
                                      : Parameter.getType();
  const DataLayout &DL = Parameter.getParent()->getDataLayout();
  return {Parameter.getName().str(),
          Ty->isPointerTy() ? ParameterKind::Pointer : ParameterKind::Value,
          DL.getTypeAllocSize(Ty).getFixedValue()};
}

static KernelInfo reflectKernel(const Function &F, const Summary &S) {
  KernelInfo K;
  K.Name = F.getName();
  K.DynamicShared = F.hasFnAttribute(abi::DynamicSharedAttr);
  for (const Argument &Parameter : drop_end(F.args(), K.DynamicShared))
    K.Parameters.push_back(reflectParameter(Parameter));
  K.SharedBytes = numberIn(F.getFnAttribute(abi::SharedBytesAttr));
  K.ReadsDynamicSize = F.hasFnAttribute(abi::ReadsDynamicSizeAttr);
  K.PrivateBytes = S.PrivateBytes;
  K.MaxBlock = blockShapeIn(F.getFnAttribute(nvvm::MaxThreadsAttr));
  K.RequiredBlock = blockShapeIn(F.getFnAttribute(nvvm::RequiredThreadsAttr));
  if (Attribute A = F.getFnAttribute(nvvm::MinBlocksAttr); A.isValid())
    K.MinBlocks = numberIn(A);
  K.Threads = F.getFnAttribute(abi::ThreadsAttr).getValueAsString();
  K.ThreadsReason = F.getFnAttribute(abi::ThreadsReasonAttr).getValueAsString();
  K.Emulated.assign(S.Emulated.begin(), S.Emulated.end());
  return K;
}

static VariableInfo reflectVariable(const GlobalVariable &V) {
  return {V.getName().str(), *layout::indexOf(V),
          numberIn(V.getAttribute(abi::VariableSizeAttr)),
          layout::isManaged(V)};
}

Reflection ptx2spv::reflect(Module &M) {
  Reflection Result;
  for (StringRef Capability : requirementsOf(M))
    Result.Requires.emplace_back(Capability);
  DenseMap<const Function *, Summary> Summaries = summarize(M);
  for (const Function &F : M)
    if (F.hasFnAttribute(abi::VariableKernelAttr))
      Result.VariableKernel = F.getName();
    else if (isKernel(F) && !F.isDeclaration())
      Result.Kernels.push_back(reflectKernel(F, Summaries[&F]));
  for (const GlobalVariable &V : M.globals())
    if (V.hasAttribute(abi::VariableSizeAttr))
      Result.Variables.push_back(reflectVariable(V));
  return Result;
}
