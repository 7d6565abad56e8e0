//===- Promote.cpp - Keep variables in registers --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unoptimised IR keeps every variable in memory, where no analysis can follow
// an address to its origin or prove that threads agree on a value.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;
using namespace ptx2spv;

/// Import only ever casts the address of a variable that must stay in memory.
static bool mayBePromoted(Instruction &I) {
  return isa<AllocaInst>(I) && I.getParent()->isEntryBlock() &&
         any_of(I.users(), [](User *U) {
           return !isa<PtrToIntInst, AddrSpaceCastInst>(U);
         });
}

bool PromoteVariablesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SetVector<Function *> Functions;
  for (Instruction *Variable :
       RareInstructions::of(M, AM).select(mayBePromoted))
    Functions.insert(Variable->getFunction());
  for (Function *F : Functions)
    FAM.invalidate(*F, SROAPass(SROAOptions::PreserveCFG).run(*F, FAM));
  return !Functions.empty();
}
