//===- FloatArithmetic.cpp - Floating-point arithmetic --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Narrow types are computed on as f32. That rounds twice, which is harmless for
// a sum or product of f16 or bf16 numbers, since f32 has more than twice their
// precision. For fma and mixed types it is not, so there the first rounding is
// to odd.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

/// Whether the device's own f32 division and square root will do. The
/// reflection then has to say that they must.
static bool relyOnRounding(IRBuilderBase &B, const Features &Device) {
  if (Device.RoundedDivideSqrt)
    marks::RoundedDivideSqrt.set(*B.GetInsertBlock()->getModule());
  return Device.RoundedDivideSqrt;
}

/// Null unless \p Divisor is a constant whose reciprocal is exact and normal.
static Constant *exactInverseOf(Value *Divisor) {
  APFloat Inverse(0.0f);
  auto *Number = dyn_cast<ConstantFP>(Divisor);
  return Number && Number->getValue().getExactInverse(&Inverse)
             ? ConstantFP::get(Divisor->getType(), Inverse)
             : nullptr;
}

Value *scalar::createDivide(IRBuilderBase &B, const Features &Device,
                            Value *Dividend, Value *Divisor) {
  Type *Ty = Dividend->getType();
  if (!Ty->isFloatTy() ||
      (isa<ConstantFP>(Dividend) && isa<ConstantFP>(Divisor)))
    return B.CreateFDiv(Dividend, Divisor);
  if (Constant *Inverse = exactInverseOf(Divisor))
    return B.CreateFMul(Dividend, Inverse);
  if (relyOnRounding(B, Device))
    return B.CreateFDiv(Dividend, Divisor);
  noteEmulation(*B.GetInsertBlock()->getParent(), "correctly rounded division");
  return callDeviceLib(B, "div_rn_f32", Ty, {Dividend, Divisor});
}

Value *scalar::createQuotient(ScalarBuilder &B, Value *Dividend,
                              Value *Divisor) {
  if (!B.flushesF32())
    return createDivide(B, B.Options.Device, Dividend, Divisor);
  if (Constant *Inverse = exactInverseOf(Divisor))
    return B.callFlushing("mul_ftz", {Dividend, Inverse});
  if (relyOnRounding(B, B.Options.Device))
    return B.callFlushing("div_ftz", {Dividend, Divisor});
  Value *Quotient = createDivide(B, B.Options.Device, Dividend, Divisor);
  return B.callFlushing("flush_quotient", {Quotient, Dividend, Divisor});
}

Value *scalar::createSquareRoot(IRBuilderBase &B, const Features &Device,
                                Value *V) {
  if (!V->getType()->isFloatTy() || relyOnRounding(B, Device))
    return B.CreateUnaryIntrinsic(Intrinsic::sqrt, V);
  noteEmulation(*B.GetInsertBlock()->getParent(),
                "correctly rounded square root");
  return callDeviceLib(B, "sqrt_rn_f32", V->getType(), V);
}

/// In mixed precision, the types after the result's are those of the operands.
/// If there are too few, the factors share one and the addend has the result's.
static ptx::Type operandType(ScalarBuilder &B, unsigned Index) {
  ArrayRef<ptx::Type> Types = B.Op.types();
  if (Index + 1 < Types.size())
    return Types[Index + 1];
  return Index + 1 == B.Sources.size() ? Types.front() : Types.back();
}

static Values decodeOperands(ScalarBuilder &B, unsigned Lane) {
  ptx::Type Result = B.Op.type();
  Values Operands;
  for (unsigned Index = 0; Index < B.Sources.size(); ++Index) {
    ptx::Type T = operandType(B, Index);
    Value *V = B.decodeOperand(Index, T, Lane);
    // A product of f16 and bf16 converts one factor to the type of the other.
    if (T != Result && formatOf(T).ends_with("f16") &&
        formatOf(Result).ends_with("f16"))
      V = B.decode(B.encode(V, Result, Rounding::NearestEven), Result);
    Operands.push_back(V);
  }
  return Operands;
}

static Value *computeDirected(ScalarBuilder &B, Opcode Code, Values X,
                              Rounding Mode) {
  X.push_back(B.modeArgument(Mode));
  if (!X[0]->getType()->isFloatTy() || !(B.flushes() || B.hasSoftDenormals()))
    return B.callTyped(spelling(Code), X);
  if (B.flushesF32() && (Code == Opcode::Mul || Code == Opcode::Fma))
    return B.callFlushing("directed_" + spelling(Code) + "_ftz", X);
  // A small sum is exact, and a root is not small, so flushing is all they
  // need.
  Value *Result = B.callTyped("directed_" + spelling(Code), X);
  return B.flushesF32() && Code == Opcode::Div
             ? B.callFlushing("flush_quotient", {Result, X[0], X[1]})
             : Result;
}

static Value *computeRounded(ScalarBuilder &B, Opcode Code, const Values &X,
                             Rounding Mode) {
  if (Mode != Rounding::NearestEven)
    return computeDirected(B, Code, X, Mode);
  if (B.flushesF32() && Code != Opcode::Div && Code != Opcode::Sqrt)
    return B.callFlushing(spelling(Code) + "_ftz", X);
  bool Fast = B.Options.FastMath;
  switch (Code) {
  case Opcode::Add:
    return B.CreateFAdd(X[0], X[1]);
  case Opcode::Mul:
    return B.CreateFMul(X[0], X[1]);
  case Opcode::Fma:
    return B.CreateIntrinsic(X[0]->getType(), Intrinsic::fma, X);
  case Opcode::Div:
    return Fast ? B.CreateFDiv(X[0], X[1]) : createQuotient(B, X[0], X[1]);
  default:
    return Fast ? B.CreateUnaryIntrinsic(Intrinsic::sqrt, X[0])
                : createSquareRoot(B, B.Options.Device, X[0]);
  }
}

/// The instructions that round.
static Value *compute(ScalarBuilder &B, unsigned Lane) {
  Values X = decodeOperands(B, Lane);
  Opcode Code = B.Op.opcode();
  Rounding Mode = B.rounding();
  if (Mode != Rounding::NearestEven)
    B.note("directed rounding");
  if (isNarrowFloat(B.Op.type()) &&
      (Code == Opcode::Fma || B.Op.types().size() > 1))
    Mode = Rounding::Odd;

  if (Code == Opcode::Sub) {
    if (Mode == Rounding::NearestEven && !B.flushesF32())
      return B.CreateFSub(X[0], X[1]);
    Code = Opcode::Add;
    X[1] = B.CreateFNeg(X[1]);
  } else if (Code == Opcode::Rcp) {
    Code = Opcode::Div;
    X.insert(X.begin(), ConstantFP::get(X[0]->getType(), 1));
  } else if (Code == Opcode::Mad) {
    Code = Opcode::Fma;
  } else if (Code == Opcode::Fma && formatOf(B.Op.type()) == "f16") {
    // The product of two f16 numbers is exact, and a sum is cheaper.
    return B.callTyped("add_halves",
                       {B.CreateFMul(X[0], X[1]), X[2], B.modeArgument(Mode)});
  }
  return computeRounded(B, Code, X, Mode);
}

static Value *pick(ScalarBuilder &B, Value *X, Value *Y) {
  using namespace PatternMatch;
  bool IsMin = B.Op.opcode() == Opcode::Min;
  if (isa<ConstantFP>(X))
    std::swap(X, Y);
  // A constant, as in max(x, 0), decides the ties and the NaNs.
  const APFloat *Bound = nullptr;
  if (match(Y, m_APFloat(Bound)) && !Bound->isNaN() &&
      !(IsMin ? Bound->isPosZero() : Bound->isNegZero()))
    return B.CreateSelect(IsMin ? B.CreateFCmpOLT(X, Y) : B.CreateFCmpOGT(X, Y),
                          X, Y);
  StringRef Name = spelling(B.Op.opcode());
  // No f16 is subnormal as an f32.
  if (B.flushesF32() || formatOf(B.Op.type()) == "f16")
    return markFlushed(B.callTyped(Name + "_ftz", {X, Y}));
  return B.callTyped(Name, {X, Y});
}

/// An f32 with the sign of the product of two operands. It is made from their
/// bits, since decoding drops the sign of a NaN.
static Value *xorOfSigns(ScalarBuilder &B, unsigned Lane) {
  unsigned Width = bitsOf(B.Op.type());
  Value *First = B.CreateBitCast(B.operand(Role::A), B.getIntNTy(Width));
  Value *Signs =
      B.CreateXor(First, B.CreateBitCast(B.operand(Role::B), First->getType()));
  Signs = B.CreateZExt(Signs, B.getInt32Ty());
  if (isNarrowFloat(B.Op.type()) && Lane == 0)
    Signs = B.CreateShl(Signs, 16);
  return B.CreateBitCast(Signs, B.getFloatTy());
}

static Value *minOrMax(ScalarBuilder &B, unsigned Lane) {
  Values X = decodeOperands(B, Lane);
  Type *Ty = X[0]->getType();
  Value *Result = nullptr;
  for (Value *V : X) {
    if (B.Op.has(Mod::Abs))
      V = B.CreateUnaryIntrinsic(Intrinsic::fabs, V);
    Result = Result ? pick(B, Result, V) : V;
  }
  if (B.Op.has(Mod::Xorsign))
    Result = copySignBit(B, Result, xorOfSigns(B, Lane));
  if (!B.Op.has(Mod::NaN))
    return Result;
  Value *AnyNaN = B.CreateFCmpUNO(X[0], X[1]);
  if (X.size() == 3)
    AnyNaN = B.CreateOr(AnyNaN, B.CreateFCmpUNO(X[2], X[2]));
  return B.CreateSelect(AnyNaN, B.CreateBitCast(B.getInt32(0x7fffffff), Ty),
                        Result);
}

static Value *changeSign(ScalarBuilder &B, unsigned Lane) {
  Value *V = B.decodeOperand(0, B.Op.type(), Lane);
  return B.Op.opcode() == Opcode::Abs
             ? B.CreateUnaryIntrinsic(Intrinsic::fabs, V)
             : B.CreateFNeg(V);
}

/// `abs` and `neg` of 16-bit numbers need no decoding.
static Value *changeHalfSigns(ScalarBuilder &B) {
  Value *V = B.operand(Role::A);
  APInt Signs = APInt::getSplat(bitsOf(B.Op.type()), APInt::getSignMask(16));
  Value *Magnitudes = B.CreateAnd(V, ~Signs);
  Value *Result =
      B.Op.opcode() == Opcode::Abs ? Magnitudes : B.CreateXor(V, Signs);
  if (B.Options.FastMath)
    return Result;
  // Only a NaN carries into its sign, and then becomes 0x7fff.
  APInt Fraction(16, formatOf(B.Op.type()) == "f16" ? 0x3ff : 0x7f);
  Value *IsNaN = B.CreateAnd(
      B.CreateAdd(Magnitudes,
                  B.getInt(APInt::getSplat(Signs.getBitWidth(), Fraction))),
      Signs);
  Value *Ones = B.CreateSub(IsNaN, B.CreateLShr(IsNaN, 15));
  return B.CreateAnd(B.CreateOr(Result, Ones), B.CreateNot(IsNaN));
}

Values scalar::lowerFloatArithmetic(ScalarBuilder &B) {
  if (B.Op.types().empty() || !isFloat(B.Op.type()))
    return {};
  auto EachLane = [&](auto Compute) -> Values {
    return {B.mapLanes(B.Op.type(), [&](unsigned Lane) -> Value * {
      return Compute(B, Lane);
    })};
  };
  switch (B.Op.opcode()) {
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::Fma:
  case Opcode::Mad:
  case Opcode::Div:
  case Opcode::Rcp:
  case Opcode::Sqrt:
    return EachLane(compute);
  case Opcode::Min:
  case Opcode::Max:
    return EachLane(minOrMax);
  case Opcode::Abs:
  case Opcode::Neg:
    if (isNarrowFloat(B.Op.type()) && !B.flushes())
      return {changeHalfSigns(B)};
    return EachLane(changeSign);
  case Opcode::Copysign:
    if (B.Op.type() == ptx::Type::F32)
      return {copySignBit(B, B.operand(Role::B), B.operand(Role::A))};
    return {B.CreateCopySign(B.operand(Role::B), B.operand(Role::A))};
  default:
    return {};
  }
}
