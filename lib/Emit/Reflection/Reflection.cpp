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
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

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
  for (Function *F : functionsCalleesFirst(M)) {
    addOwnNeeds(*F, Summaries[F]);
    const Summary Whole = Summaries[F];
    for (const CallInst *Call : callsOf(*F)) {
      Summary &Caller = Summaries[Call->getFunction()];
      Caller.PrivateBytes = std::max(Caller.PrivateBytes, Whole.PrivateBytes);
      Caller.Emulated.insert(Whole.Emulated.begin(), Whole.Emulated.end());
    }
  }
  return Summaries;
}

/// \p End is that of the parameters before it.
static ParameterInfo reflectParameter(const Argument &Parameter, uint64_t End) {
  Type *Ty = Parameter.hasByValAttr() ? Parameter.getParamByValType()
                                      : Parameter.getType();
  const DataLayout &DL = Parameter.getParent()->getDataLayout();
  Align Alignment = DL.getValueOrABITypeAlignment(
      Parameter.hasByValAttr() ? Parameter.getParamAlign()
                               : Parameter.getParamStackAlign(),
      Ty);
  return {Parameter.getName().str(),
          Ty->isPointerTy() ? ParameterKind::Pointer : ParameterKind::Value,
          DL.getTypeAllocSize(Ty).getFixedValue(), alignTo(End, Alignment),
          Alignment.value()};
}

static KernelInfo reflectKernel(const Function &F, const Summary &S) {
  KernelInfo K;
  K.Name = F.getName();
  K.DynamicShared = marks::DynamicShared.isOn(F);
  K.SharedInBuffer = marks::SharedInBuffer.isOn(F);
  K.StoredPointers = marks::StoredPointers.isOn(F);
  for (uint64_t Rest = marks::HiddenArguments.get(F).value_or(0); Rest;
       Rest &= Rest - 1)
    K.Hidden.push_back(HiddenArgument(countr_zero(Rest)));
  if (std::optional<StringRef> Checks = marks::Checks.get(F))
    K.Checks = cantFail(CheckInfo::parse(*Checks));
  size_t Ours =
      (K.Checks ? K.Checks->Extents : 0) + K.DynamicShared + K.Hidden.size();
  uint64_t End = 0;
  for (const Argument &Parameter : drop_end(F.args(), Ours)) {
    K.Parameters.push_back(reflectParameter(Parameter, End));
    End = *K.Parameters.back().Offset + K.Parameters.back().Size;
  }
  K.SharedBytes = marks::SharedBytes.get(F).value_or(0);
  K.DeclaredSharedBytes = marks::DeclaredShared.get(F);
  K.ReadsDynamicSize = marks::ReadsDynamicSize.isOn(F);
  K.PrivateBytes = marks::PrivateInBuffer.get(F).value_or(S.PrivateBytes);
  K.MaxBlock = marks::MaxThreads.get(F);
  K.RequiredBlock = marks::RequiredThreads.get(F);
  K.WorkGroup = marks::WorkGroup.get(F);
  K.MinBlocks = marks::MinBlocks.get(F);
  K.Cluster = marks::ClusterSize.get(F);
  K.WaitsFor = marks::WaitsFor.get(F).value_or("");
  K.LooksBack = marks::LooksBack.isOn(F);
  K.NeedsRuntime = marks::NeedsRuntime.isOn(F);
  K.Resident = marks::Resident.isOn(F);
  K.Threads = marks::Threads.get(F).value_or("");
  K.ThreadsReason = marks::ThreadsReason.get(F).value_or("");
  K.Emulated.assign(S.Emulated.begin(), S.Emulated.end());
  return K;
}

Reflection ptx2spv::reflect(Module &M) {
  Reflection Result;
  if (std::optional<StringRef> Context = marks::Context.get(M))
    Result = cantFail(Reflection::parse(*Context));
  Result.Target = marks::Target.get(M).value_or("");
  Result.ConstantBytes = marks::ConstantBytes.get(M).value_or(0);
  for (StringRef Capability : requirementsOf(M))
    Result.Requires.emplace_back(Capability);
  DenseMap<const Function *, Summary> Summaries = summarize(M);
  for (const Function &F : M)
    if (marks::VariableKernel.isOn(F))
      Result.VariableKernel = F.getName();
    else if (isKernel(F) && !F.isDeclaration())
      Result.Kernels.push_back(reflectKernel(F, Summaries[&F]));
  for (const GlobalVariable &V : M.globals())
    if (std::optional<uint64_t> Size = marks::VariableSize.get(V))
      Result.Variables.push_back({V.getName().str(),
                                  uint32_t(*marks::VariableIndex.get(V)), *Size,
                                  marks::Managed.isOn(V)});
  return Result;
}
