//===- Pipeline.cpp - The whole lowering ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Pipeline.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace ptx2spv;

namespace ptx2spv {
#define PTX2SPV_PASS(NAME, CLASS) PTX2SPV_DECLARE_PASS(CLASS)
#include "PassRegistry.def"
} // namespace ptx2spv

void ptx2spv::addLoweringPasses(ModulePassManager &PM,
                                const LoweringOptions &Options) {
#define PTX2SPV_PASS(NAME, CLASS) PM.addPass(CLASS(Options));
#include "PassRegistry.def"
}

bool ptx2spv::addLoweringPass(ModulePassManager &PM, StringRef Name,
                              const LoweringOptions &Options) {
#define PTX2SPV_PASS(NAME, CLASS)                                              \
  if (Name == (NAME)) {                                                        \
    PM.addPass(CLASS(Options));                                                \
    return true;                                                               \
  }
#include "PassRegistry.def"
  return false;
}

bool ptx2spv::lowerModule(Module &M, const LoweringOptions &Options,
                          PassInstrumentationCallbacks *Observers) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB(/*TM=*/nullptr, {}, std::nullopt, Observers);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  ModulePassManager PM;
  addLoweringPasses(PM, Options);
  PM.run(M, MAM);
  return !isRefused(M);
}
