//===- Conversions.cpp - Floats that become narrow integers ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C++ leaves a conversion undefined if the result does not fit, but programs
// count on nvcc's, where a negative pixel becomes 0. It saturates to 32 bits,
// and keeps the low ones:
//   fptoui float %x to i8   ->   trunc (fptoui float %x to i32) to i8
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

bool cc::widenConversions(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (!isa<FPToSIInst, FPToUIInst>(I) ||
          I.getType()->getScalarSizeInBits() >= 32)
        continue;
      IRBuilder<> B(&I);
      Value *Wide = B.CreateCast(cast<CastInst>(I).getOpcode(), I.getOperand(0),
                                 I.getType()->getWithNewBitWidth(32));
      I.replaceAllUsesWith(B.CreateTrunc(Wide, I.getType()));
      I.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}
