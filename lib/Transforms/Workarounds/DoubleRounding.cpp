//===- DoubleRounding.cpp - Round doubles through floor -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On llvmpipe and lavapipe, rint(1.5) is 1 for a double, and from 2^24 on rint
// and trunc leave a double as it is. Their floor is right.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Lanes.h"
#include "ptx2spv/Transforms/Utils/Llvmpipe.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool roundsDouble(const Instruction &I) {
  return I.getType()->getScalarType()->isDoubleTy() &&
         is_contained<StringRef>(
             {"nearbyint", "rint", "round", "roundeven", "trunc"},
             mathFunctionOf(I));
}

static Value *roundThroughFloor(IRBuilder<> &B, StringRef Function, Value *X) {
  auto Number = [&](double N) { return ConstantFP::get(X->getType(), N); };
  auto Floor = [&](Value *V) {
    return B.CreateUnaryIntrinsic(Intrinsic::floor, V);
  };
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *Whole = Floor(Size);
  if (Function == "trunc")
    return B.CreateCopySign(Whole, X);
  Value *Fraction = B.CreateFSub(Size, Whole);
  Value *GoesUp = B.CreateFCmpOGE(Fraction, Number(0.5));
  if (Function != "round") {
    Value *Half = B.CreateFMul(Whole, Number(0.5));
    Value *IsOdd = B.CreateFCmpONE(Floor(Half), Half);
    Value *IsNoTie = B.CreateFCmpONE(Fraction, Number(0.5));
    GoesUp = B.CreateAnd(GoesUp, B.CreateOr(IsOdd, IsNoTie));
  }
  Value *Next = B.CreateFAdd(Whole, Number(1));
  return B.CreateCopySign(B.CreateSelect(GoesUp, Next, Whole), X);
}

bool DoubleRoundingPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!isLlvmpipeWith(Quirk::DoubleRounding, Options.Device))
    return false;
  preserveCFG();
  SmallVector<Instruction *> Roundings;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (roundsDouble(I))
        Roundings.push_back(&I);
  for (Instruction *I : Roundings) {
    IRBuilder<> B(I);
    auto Lane = [&](ArrayRef<Value *> X) {
      return roundThroughFloor(B, mathFunctionOf(*I), X[0]);
    };
    replaceInstruction(*I, mapLanes(B, *I, Lane));
  }
  return !Roundings.empty();
}
