//===- Reflection.cpp - The reflection, from opt and llc ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "ptx2spv/Transforms/Pipeline.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace ptx2spv;

static cl::opt<std::string>
    ReflectionFile("ptx2spv-reflect", cl::value_desc("file"),
                   cl::desc("Write the reflection of the lowered module"));

namespace ptx2spv {
PTX2SPV_DECLARE_PASS(WriteReflectionPass)
} // namespace ptx2spv

bool WriteReflectionPass::lower(Module &M, ModuleAnalysisManager &) {
  if (Error E = writeToOutput(ReflectionFile, [&](raw_ostream &OS) {
        OS << reflect(M);
        return Error::success();
      }))
    refuse(M, toString(std::move(E)));
  return false;
}

void ptx2spv::addPluginPipeline(ModulePassManager &PM,
                                const LoweringOptions &Options) {
  addLoweringPasses(PM, Options);
  if (!ReflectionFile.empty())
    PM.addPass(WriteReflectionPass(Options));
}
