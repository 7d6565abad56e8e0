//===- Plugin.cpp - What Clang lacks for CUDA programs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "llvm/Passes/PassBuilder.h"
#include PTX2SPV_PASS_PLUGIN_HEADER

using namespace llvm;
using namespace ptx2spv::cc;

namespace {
struct CompleteCUDAPass : PassInfoMixin<CompleteCUDAPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    bool Changed;
    if (Triple(M.getTargetTriple()).isNVPTX()) {
      Changed = rejoinStaticVariables(M);
      Changed |= lowerManagedOnDevice(M);
      Changed |= callLibdevice(M);
      Changed |= widenConversions(M);
    } else {
      Changed = lowerManagedOnHost(M);
      Changed |= keepInstancesApart(M);
      Changed |= listRelocatableUnit(M);
      Changed |= registerFirst(M);
    }
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};
} // namespace

extern "C" LLVM_EXTERNAL_VISIBILITY PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ptx-cc", "", [](PassBuilder &PB) {
            PB.registerPipelineStartEPCallback(
                [](ModulePassManager &PM, OptimizationLevel) {
                  PM.addPass(CompleteCUDAPass());
                });
          }};
}
