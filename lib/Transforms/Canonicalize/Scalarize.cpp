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

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"

using namespace llvm;
using namespace ptx2spv;

bool ScalarizePass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Flattened = flattenMemoryTypes(M, RareInstructions::of(M, AM));
  if (Flattened)
    AM.invalidate(M, PreservedAnalyses::none());
  return scalarizeVectors(M, RareInstructions::of(M, AM),
                          Scalarize::AllArithmetic) ||
         Flattened;
}
