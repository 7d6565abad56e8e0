//===- TruncatedOffsets.cpp - Offsets that are cut to 32 bits -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Intel's CPU runtime drops the multiplication from a gather whose offset is
//
//   %a = mul i64 %thread, 4
//   %b = trunc i64 %a to i32
//   %c = sext i32 %b to i64
//
// It gets the same offset right if the arithmetic is done in 32 bits, which is
// also cheaper on GPUs. Shared addresses are always computed so.
//
//===----------------------------------------------------------------------===//

#include "LowHalves.h"
#include "Passes.h"
#include "Rewriting.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

bool TruncatedOffsetsPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M) {
    SmallVector<Use *> Offsets;
    for (Instruction &I : instructions(F))
      if (isa<SExtInst, GetElementPtrInst>(I))
        for (Use &U : I.operands())
          if (U->getType()->isIntegerTy(32) &&
              match(U.get(), m_Trunc(m_BinOp())))
            Offsets.push_back(&U);
    if (Offsets.empty())
      continue;
    LowHalves Low(F, F);
    for (Use *Offset : Offsets)
      *Offset = Low.of(*Offset);
    removeDeadInstructions(F);
    Changed = true;
  }
  return Changed;
}
