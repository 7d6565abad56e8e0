//===- Comparison.cpp - setp, set, slct and testp -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/Import/PTXCall.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

/// Compares one lane of the first two operands.
static Value *compare(ScalarBuilder &B, unsigned Lane) {
  ptx::Type T = B.Op.types().back();
  unsigned Width = bitsOf(T) / lanesOf(T);
  auto Operand = [&](unsigned Index) {
    return isFloat(T) ? B.decodeOperand(Index, T, Lane)
                      : B.extractField(B.Sources[Index], Lane * Width, Width,
                                       isSigned(T));
  };
  Value *First = Operand(0);
  return B.CreateCmp(predicateOf(B.Op, T), First, Operand(1));
}

static Value *combine(ScalarBuilder &B, Value *Flag) {
  return combineFlag(B, B.Op, Flag, B.operand(Role::C));
}

/// The second result is for the upper lane, or without one for the complement.
static Values setPredicates(ScalarBuilder &B) {
  Value *First = compare(B, 0);
  Values Results = {combine(B, First)};
  if (B.Call.has(Role::Q))
    Results.push_back(combine(
        B, lanesOf(B.Op.type()) == 2 ? compare(B, 1) : B.CreateNot(First)));
  return Results;
}

static Value *set(ScalarBuilder &B) {
  unsigned Count = lanesOf(B.Op.types().back());
  unsigned Width = bitsOf(B.Op.type()) / Count;
  StringRef Format = formatOf(B.Op.type());
  uint32_t True = Format == "f32"    ? 0x3f800000
                  : Format == "bf16" ? 0x3f80
                  : Format == "f16"  ? 0x3c00
                                     : maxUIntN(Width);
  Value *Result = nullptr;
  for (unsigned Lane = 0; Lane < Count; ++Lane) {
    Value *Bits = B.CreateSelect(combine(B, compare(B, Lane)),
                                 B.getIntN(Width * Count, True << Lane * Width),
                                 B.getIntN(Width * Count, 0));
    Result = Result ? B.CreateOr(Result, Bits) : Bits;
  }
  return B.CreateBitCast(Result, B.resultType());
}

static Value *selectBySign(ScalarBuilder &B) {
  Value *V = B.flushF32(B.operand(Role::C));
  Value *Flag = V->getType()->isFloatTy()
                    ? B.CreateFCmpOGE(V, ConstantFP::getZero(V->getType()))
                    : B.CreateIsNotNeg(V);
  return B.CreateSelect(Flag, B.operand(Role::A), B.operand(Role::B));
}

/// Magnitudes order as their bits do. The zeros count as normal.
static Value *test(ScalarBuilder &B) {
  unsigned Width = bitsOf(B.Op.type());
  const fltSemantics &Format = B.operand(Role::A)->getType()->getFltSemantics();
  Value *Bits =
      B.CreateAnd(B.CreateBitCast(B.operand(Role::A), B.getIntNTy(Width)),
                  APInt::getSignedMaxValue(Width));
  Value *Infinity = B.getInt(APFloat::getInf(Format).bitcastToAPInt());
  if (B.Op.has(Mod::Infinite))
    return B.CreateICmpEQ(Bits, Infinity);
  if (B.Op.has(Mod::Number))
    return B.CreateICmpULE(Bits, Infinity);
  if (B.Op.has(Mod::Notanumber))
    return B.CreateICmpUGT(Bits, Infinity);
  if (B.Op.has(Mod::Finite))
    return B.CreateICmpULT(Bits, Infinity);

  APInt LeastNormal = APFloat::getSmallestNormalized(Format).bitcastToAPInt();
  Value *Subnormal = B.CreateICmpULT(B.CreateSub(Bits, B.getIntN(Width, 1)),
                                     B.getInt(LeastNormal - 1));
  return B.Op.has(Mod::Subnormal)
             ? Subnormal
             : B.CreateXor(B.CreateICmpULT(Bits, Infinity), Subnormal);
}

Values scalar::lowerComparison(ScalarBuilder &B) {
  switch (B.Op.opcode()) {
  case Opcode::Setp:
    return setPredicates(B);
  case Opcode::Set:
    return {set(B)};
  case Opcode::Slct:
    return {selectBySign(B)};
  case Opcode::Testp:
    return {test(B)};
  default:
    return {};
  }
}
