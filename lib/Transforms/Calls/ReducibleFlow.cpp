//===- ReducibleFlow.cpp - One entry for each loop ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The later stages order blocks, and rely on this. It comes last in its own,
// because a return from a recursive call is a jump into the caller's loops.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Reducible.h"

using namespace llvm;
using namespace ptx2spv;

bool ReducibleFlowPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return makeReducible(M, AM);
}
