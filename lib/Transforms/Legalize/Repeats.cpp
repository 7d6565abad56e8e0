//===- Repeats.cpp - Rewrites that the lowering needs twice ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Earlier stages do these to the input. Here they are done to what the stages
// since have added, such as the device library and the resumable form.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Reducible.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

bool HintsPass::lower(Module &M, ModuleAnalysisManager &) {
  return dropHints(M);
}

bool ContractPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      Changed |= fuseWithProduct(I);
  return Changed;
}

bool MemoryTypesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return flattenMemoryTypes(M, RareInstructions::of(M, AM));
}

bool VectorsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return scalarizeVectors(M, RareInstructions::of(M, AM),
                          Scalarize::OddVectors);
}

bool ReducibleAgainPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return makeReducible(M, AM);
}
