//===- DoubleFMA.cpp - An f64 fma without the device's --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llvmpipe crashes while it builds an f64 fma, so there it becomes a call of
// the device library. The driver's functions that have one inside are refused.
//
// This is not among the other workarounds, because the routine's 128-bit
// integers have yet to be legalised.
//
//===----------------------------------------------------------------------===//

#include "LateRoutines.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Lanes.h"
#include "ptx2spv/Transforms/Utils/Llvmpipe.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Whether libclc's f64 \p Function has an fma.
static bool hasFMAInside(StringRef Function) {
  static constexpr StringLiteral Names[] = {
      "acos",  "acosh", "asin",  "asinh", "atan",  "atan2",     "atanh",
      "cbrt",  "cos",   "cosh",  "cospi", "erf",   "erfc",      "exp",
      "exp10", "exp2",  "expm1", "fmod",  "hypot", "log",       "log10",
      "log1p", "log2",  "pow",   "powi",  "pown",  "remainder", "remquo",
      "sin",   "sinh",  "sinpi", "tan",   "tanh",  "tgamma"};
  return is_contained(Names, Function);
}

bool DoubleFMAPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!isLlvmpipeWith(Quirk::DoubleFMA, Options.Device))
    return false;
  SmallVector<Instruction *> Fused;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (!I.getType()->getScalarType()->isDoubleTy())
        continue;
      StringRef Function = mathFunctionOf(I);
      if (Function == "fma" || Function == "fmuladd")
        Fused.push_back(&I);
      else if (hasFMAInside(Function))
        refuseAndGoOn(I, "llvmpipe crashes on its own f64 '" + Function +
                             "'; link the kernel with an implementation of it");
    }
  if (Fused.empty())
    return false;
  for (Instruction *I : Fused) {
    IRBuilder<> B(I);
    replaceInstruction(*I, mapLanes(B, *I, [&](ArrayRef<Value *> X) {
      return callDeviceLib(B, "longhand_fma_f64", B.getDoubleTy(), X);
    }));
  }
  linkLate(M);
  return true;
}
