//===- Reflection.cpp - The reflection, from opt and llc ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Support/OutputFiles.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace ptx2spv;

static cl::opt<std::string>
    ReflectionFile("ptx2spv-reflect", cl::value_desc("file"),
                   cl::desc("Write the reflection of the lowered module"));

bool ptx2spv::writeReflection(Module &M) {
  if (ReflectionFile.empty())
    return true;
  Error E = checkOutputs(M.getModuleIdentifier(), ReflectionFile.getValue());
  if (!E)
    E = writeFiles(OutputFile{ReflectionFile, reflect(M, reflectKernels(M))});
  if (E)
    refuse(M, toString(std::move(E)));
  return !isRefused(M);
}
