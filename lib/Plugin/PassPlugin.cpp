//===- PassPlugin.cpp - The passes, for opt -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every pass takes the same parameters:
//
//   opt -load-pass-plugin=PTX2SPV.so -passes='ptx2spv-lower<f16;stack-size=64>'
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/LLVMVersion.h"
#include PTX2SPV_PASS_PLUGIN_HEADER
#include "Plugin.h"
#include "ptx2spv/Support/OptionTable.h"
#include "ptx2spv/Transforms/Admit.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Pipeline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral AdmitPassName = "ptx2spv-admit";
static constexpr StringLiteral ReflectionPassName = "ptx2spv-write-reflection";

namespace ptx2spv {
/// Not a LoweringPass, which would believe a module that says it was refused.
struct AdmitPass : PassInfoMixin<AdmitPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    admitModule(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct WriteReflectionPass : LoweringPass<WriteReflectionPass> {
  using LoweringPass::LoweringPass;
  static bool lower(Module &M, ModuleAnalysisManager &) {
    writeReflection(M);
    return false;
  }
};
} // namespace ptx2spv

static bool parsePass(StringRef Text, ModulePassManager &PM,
                      ArrayRef<PassBuilder::PipelineElement> Nested) {
  auto [Name, Parameters] = Text.split('<');
  if (!Name.starts_with("ptx2spv-") || !Nested.empty() ||
      (Name != Text && !Parameters.consume_back(">")))
    return false;
  LoweringOptions Options;
  for (StringRef Parameter : split(Parameters, ';'))
    if (Error E = applyLoweringOption(Options, Parameter)) {
      // A callback can only say that it does not know the pass.
      logAllUnhandledErrors(std::move(E), errs(), "error: " + Name + ": ");
      return false;
    }
  if (Name == AdmitPassName || Name == "ptx2spv-lower")
    PM.addPass(AdmitPass());
  if (Name == AdmitPassName)
    return true;
  if (Name == "ptx2spv-lower")
    addLoweringPasses(PM, Options);
  else if (Name != ReflectionPassName)
    return addLoweringPass(PM, Name, Options);
  PM.addPass(WriteReflectionPass(Options));
  return true;
}

void ptx2spv::registerPassNames(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.addClassToPassName(AdmitPass::name(), AdmitPassName);
  Callbacks.addClassToPassName(WriteReflectionPass::name(), ReflectionPassName);
  addPassNames(Callbacks);
}

extern "C" LLVM_EXTERNAL_VISIBILITY PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ptx2spv", PTX2SPV_PLUGIN_VERSION,
          [](PassBuilder &PB) {
            PB.registerPipelineParsingCallback(parsePass);
            if (auto *Callbacks = PB.getPassInstrumentationCallbacks())
              registerPassNames(*Callbacks);
          }};
}
