//===- Scalarize.cpp - Arithmetic on scalars, memory as bytes -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Import uses vectors only to load and store, and describes memory as bytes.
// The second matters because SPIR-V lays some of LLVM's types out differently.
//
//===----------------------------------------------------------------------===//

#include "../SPIRV/Legalize.h"
#include "Passes.h"

using namespace llvm;
using namespace ptx2spv;

bool ScalarizePass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = flattenMemoryTypes(M);
  return scalarizeVectors(M, Scalarize::AllArithmetic) || Changed;
}
