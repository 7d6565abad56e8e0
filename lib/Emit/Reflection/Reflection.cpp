//===- Reflection.cpp - What a host needs to know -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Writes the JSON that docs/abi.md specifies.
//
//===----------------------------------------------------------------------===//

#include "Requirements.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Layout/Marks.h"
#include "ptx2spv/Support/ABI.h"
#include "ptx2spv/Support/NVVM.h"
#include "ptx2spv/Transforms/CallOrder.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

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

/// Names in LLVM IR may be any bytes.
static std::string text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static uint64_t numberIn(Attribute A) {
  uint64_t Number = 0;
  A.getValueAsString().getAsInteger(10, Number);
  return Number;
}

static void writeParameter(json::OStream &J, const Argument &Parameter) {
  Type *Ty = Parameter.hasByValAttr() ? Parameter.getParamByValType()
                                      : Parameter.getType();
  const DataLayout &DL = Parameter.getParent()->getDataLayout();
  J.attribute("name", text(Parameter.getName()));
  J.attribute("kind", Ty->isPointerTy() ? "pointer" : "value");
  J.attribute("size", DL.getTypeAllocSize(Ty).getFixedValue());
}

static void writeKernel(json::OStream &J, const Function &F, const Summary &S) {
  bool IsDynamic = F.hasFnAttribute(abi::DynamicSharedAttr);
  J.attribute("name", text(F.getName()));
  J.attributeArray("parameters", [&] {
    for (const Argument &Parameter : drop_end(F.args(), IsDynamic))
      J.object([&] { writeParameter(J, Parameter); });
  });
  J.attribute("shared_bytes", numberIn(F.getFnAttribute(abi::SharedBytesAttr)));
  J.attribute("dynamic_shared", IsDynamic);
  if (F.hasFnAttribute(abi::ReadsDynamicSizeAttr))
    J.attribute("reads_dynamic_size", true);
  J.attribute("private_bytes", S.PrivateBytes);

  for (auto [Key, Name] : {std::pair("max_block", nvvm::MaxThreadsAttr),
                           {"required_block", nvvm::RequiredThreadsAttr}})
    if (Attribute A = F.getFnAttribute(Name); A.isValid())
      J.attribute(Key, json::Array(abi::parseBlockShape(A.getValueAsString())));
  if (Attribute A = F.getFnAttribute(nvvm::MinBlocksAttr); A.isValid())
    J.attribute("min_blocks", numberIn(A));
  for (auto [Key, Name] : {std::pair("threads", abi::ThreadsAttr),
                           {"threads_reason", abi::ThreadsReasonAttr}})
    if (Attribute A = F.getFnAttribute(Name); A.isValid())
      J.attribute(Key, text(A.getValueAsString()));
  J.attributeArray("emulated", [&] {
    for (StringRef What : S.Emulated)
      J.value(text(What));
  });
}

static void writeVariables(json::OStream &J, const Module &M) {
  for (const Function &F : M)
    if (F.hasFnAttribute(abi::VariableKernelAttr))
      J.attribute("variable_kernel", F.getName());
  J.attributeArray("variables", [&] {
    for (const GlobalVariable &V : M.globals())
      if (V.hasAttribute(abi::VariableSizeAttr))
        J.object([&] {
          J.attribute("name", text(V.getName()));
          J.attribute("index", *layout::indexOf(V));
          J.attribute("size", numberIn(V.getAttribute(abi::VariableSizeAttr)));
          if (layout::isManaged(V))
            J.attribute("managed", true);
        });
  });
}

void KernelReflection::append(KernelReflection Other) {
  Requires.merge(Other.Requires);
  CanFail |= Other.CanFail;
  move(Other.Kernels, std::back_inserter(Kernels));
}

KernelReflection ptx2spv::reflectKernels(Module &M) {
  KernelReflection Result = {requirementsOf(M),
                             M.getNamedGlobal(StatusVariable) != nullptr};
  DenseMap<const Function *, Summary> Summaries = summarize(M);
  for (const Function &F : M)
    if (isKernel(F) && !F.isDeclaration() &&
        !F.hasFnAttribute(abi::VariableKernelAttr)) {
      raw_string_ostream OS(Result.Kernels.emplace_back());
      json::OStream J(OS, /*IndentSize=*/2);
      J.object([&] { writeKernel(J, F, Summaries[&F]); });
    }
  return Result;
}

static void writeIndented(raw_ostream &OS, StringRef Text) {
  interleave(split(Text, '\n'), OS, "\n    ");
}

std::string ptx2spv::reflect(const Module &M, const KernelReflection &All,
                             SkippedKernels Skipped) {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] {
    J.attribute("abi_version", abi::Version);
    J.attribute("requires", json::Array(All.Requires));
    J.attributeArray("kernels", [&] {
      for (const std::string &Kernel : All.Kernels)
        J.rawValue([&](raw_ostream &Out) { writeIndented(Out, Kernel); });
    });
    writeVariables(J, M);
    J.attributeArray("skipped", [&] {
      for (const auto &Kernel : Skipped)
        J.object([&] {
          J.attribute("name", text(Kernel.first));
          J.attribute("reason", text(Kernel.second));
        });
    });
  });
  OS << '\n';
  return Text;
}
