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
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

bool InlinePTXPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SetVector<Function *> Users;
  PTXCallMatcher Canonical;
  for (Instruction *I : RareInstructions::of(M, AM).all())
    if (auto *Call = dyn_cast<CallInst>(I);
        Call && Call->isInlineAsm() && !Canonical.match(*Call))
      Users.insert(Call->getFunction());
  for (Function *F : Users)
    importInlinePTX(
        *F, [](Instruction &I, const Twine &Message) { refuse(I, Message); });
  return !Users.empty();
}
