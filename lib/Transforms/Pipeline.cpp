//===- Pipeline.cpp - The whole lowering ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Pipeline.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Stages.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
struct RegisteredPass {
  LoweringStage In;
  StringLiteral Name, Class;
  void (*Add)(ModulePassManager &, const LoweringOptions &);
};
} // namespace

static constexpr RegisteredPass Passes[] = {
#define PTX2SPV_PASS(STAGE, NAME, CLASS)                                       \
  {LoweringStage::STAGE, NAME, "ptx2spv::" #CLASS,                             \
   [](ModulePassManager &PM, const LoweringOptions &Options) {                 \
     PM.addPass(CLASS(Options));                                               \
   }},
#include "ptx2spv/Transforms/Passes.def"
};

void ptx2spv::addLoweringPasses(ModulePassManager &PM,
                                const LoweringOptions &Options) {
  for (const RegisteredPass &Pass : Passes) {
    Pass.Add(PM, Options);
#ifndef NDEBUG
    const RegisteredPass *Next = std::next(&Pass);
    if (Next == std::end(Passes) || Next->In != Pass.In)
      PM.addPass(VerifyStagePass(Pass.In));
#endif
  }
}

bool ptx2spv::addLoweringPass(ModulePassManager &PM, StringRef Name,
                              const LoweringOptions &Options) {
  for (const RegisteredPass &Pass : Passes)
    if (Name == Pass.Name) {
      Pass.Add(PM, Options);
      return true;
    }
  std::optional<VerifyStagePass> Verify = VerifyStagePass::parse(Name);
  if (Verify)
    PM.addPass(VerifyStagePass(*Verify));
  return Verify.has_value();
}

void ptx2spv::addPassNames(PassInstrumentationCallbacks &Callbacks) {
  for (const RegisteredPass &Pass : Passes)
    Callbacks.addClassToPassName(Pass.Class, Pass.Name);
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
