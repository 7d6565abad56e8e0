//===- OddTies.cpp - Round a double's tie to even -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On llvmpipe and lavapipe, rint(1.5) is 1. Half of a tie is no tie, and twice
// the integer nearest to it is the even neighbour.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool roundsDoubleToEven(const Instruction &I) {
  return I.getType()->getScalarType()->isDoubleTy() &&
         is_contained<StringRef>({"rint", "nearbyint", "roundeven"},
                                 mathFunctionOf(I));
}

static void roundTiesApart(Instruction &Rounding) {
  IRBuilder<> B(&Rounding);
  auto Round = [&](Value *V) {
    Instruction *Copy = Rounding.clone();
    Copy->setOperand(0, V);
    return B.Insert(Copy);
  };
  Value *X = Rounding.getOperand(0);
  Value *Half = ConstantFP::get(X->getType(), 0.5);
  Value *Nearest = Round(X);
  Value *Distance =
      B.CreateUnaryIntrinsic(Intrinsic::fabs, B.CreateFSub(X, Nearest));
  Value *HalfEven = Round(B.CreateFMul(X, Half));
  Value *Even = B.CreateFAdd(HalfEven, HalfEven);
  Rounding.replaceAllUsesWith(
      B.CreateSelect(B.CreateFCmpOEQ(Distance, Half), Even, Nearest));
  Rounding.eraseFromParent();
}

bool OddTiesPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!Options.Device.has(Quirk::OddTies))
    return false;
  preserveCFG();
  SmallVector<Instruction *> Roundings;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (roundsDoubleToEven(I))
        Roundings.push_back(&I);
  for (Instruction *I : Roundings)
    roundTiesApart(*I);
  return !Roundings.empty();
}
