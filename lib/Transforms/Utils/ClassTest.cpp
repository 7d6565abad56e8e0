//===- ClassTest.cpp - llvm.is.fpclass as tests on bits -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Legalize.h"

using namespace llvm;
using namespace ptx2spv;

/// Each class is a range of bit patterns.
Value *ptx2spv::expandClassTest(IRBuilderBase &B, IntrinsicInst &Call) {
  Value *V = Call.getArgOperand(0);
  auto Test =
      FPClassTest(cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue());
  const fltSemantics &Format = V->getType()->getFltSemantics();
  APInt Infinity = APFloat::getInf(Format).bitcastToAPInt();
  APInt Zero = APInt::getZero(Infinity.getBitWidth());
  APInt Sign = APInt::getSignMask(Infinity.getBitWidth());
  const std::pair<FPClassTest, APInt> Starts[] = {
      {fcZero, Zero},
      {fcSubnormal, Zero + 1},
      {fcNormal, APFloat::getSmallestNormalized(Format).bitcastToAPInt()},
      {fcInf, Infinity},
      {fcSNan, Infinity + 1},
      {fcQNan, APFloat::getQNaN(Format).bitcastToAPInt()},
      {fcNone, Sign}};

  Value *Bits = B.CreateBitCast(V, B.getIntNTy(Sign.getBitWidth()));
  Value *Magnitude = B.CreateAnd(Bits, ~Sign);
  Value *Result = B.getFalse();
  for (auto [Range, Next] : zip(Starts, drop_begin(Starts))) {
    const auto &[Class, Start] = Range;
    FPClassTest Wanted = Test & Class;
    if (!Wanted)
      continue;
    Value *Offset = B.CreateSub(Wanted == Class ? Magnitude : Bits,
                                B.getInt(Wanted != Class && Wanted & fcNegative
                                             ? Start | Sign
                                             : Start));
    Result = B.CreateOr(B.CreateICmpULT(Offset, B.getInt(Next.second - Start)),
                        Result);
  }
  return Result;
}
