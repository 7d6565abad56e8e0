//===- Reflection.cpp - The reflection, from opt and llc ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Support/OutputFiles.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace ptx2spv;

static cl::opt<std::string>
    ReflectionFile("ptx2spv-reflect", cl::value_desc("file"),
                   cl::desc("Write the reflection of the lowered module"));

/// Where opt or llc writes the module. They tell a pass in no other way.
static std::string toolOutput() {
  auto *Option = static_cast<cl::opt<std::string> *>(
      cl::getRegisteredOptions().lookup("o"));
  return Option && !Option->empty() ? Option->getValue() : "-";
}

/// The tool's output may replace its input, as it may without the plugin.
static Error checkReflectionFile(const Module &M) {
  const std::string &Name = M.getModuleIdentifier();
  std::string Input = Name == "<stdin>" ? "-" : Name;
  if (Error E = checkOutputs(Input, ReflectionFile.getValue()))
    return E;
  return checkOutputs({}, {toolOutput(), ReflectionFile.getValue()});
}

bool ptx2spv::writeReflection(Module &M) {
  if (ReflectionFile.empty())
    return true;
  Error E = checkReflectionFile(M);
  if (!E)
    E = writeFiles(OutputFile{ReflectionFile, reflect(M).str()});
  if (E)
    refuse(M, toString(std::move(E)));
  return !isRefused(M);
}
