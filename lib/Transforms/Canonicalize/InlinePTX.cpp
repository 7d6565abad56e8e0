//===- InlinePTX.cpp - Users' inline PTX ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An `asm` statement goes through the parser and the importer, and so becomes
// what the same instructions would in a PTX file.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Import/InlinePTX.h"
#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

bool InlinePTXPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    Changed |= importInlinePTX(
        F, [](Instruction &I, const Twine &Message) { refuse(I, Message); });
  return Changed;
}
