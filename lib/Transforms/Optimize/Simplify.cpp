//===- Simplify.cpp - LLVM's own clean-ups, at -O2 ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device's compiler optimises again, so by default none of this is worth its
// time. It makes the module smaller, most of all for debug builds.
//
// Control flow is left as it is: the Threads stage chose shapes that the
// devices compile right.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;
using namespace ptx2spv;

bool SimplifyPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (Options.Optimize < OptLevel::O2)
    return false;
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::PreserveCFG));
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(InstSimplifyPass());
  Passes.addPass(DCEPass());
  createModuleToFunctionPassAdaptor(std::move(Passes)).run(M, AM);
  return true;
}
