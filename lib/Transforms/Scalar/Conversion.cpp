//===- Conversion.cpp - cvt and cvt.pack ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every conversion to a narrow floating-point type goes through f32. Where that
// step is inexact it rounds to odd, so that the result is rounded only once.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

Value *scalar::createFloatToInteger(IRBuilderBase &B, Value *V, unsigned Width,
                                    bool Signed) {
  unsigned Wide = std::max(Width, 32U);
  Value *Result =
      callDeviceLib(B,
                    "to_" + Twine(Signed ? 's' : 'u') + Twine(Wide) + "_f" +
                        Twine(V->getType()->getScalarSizeInBits()),
                    B.getIntNTy(Wide), V);
  if (Width == Wide)
    return Result;
  Constant *TopBit = B.getInt32(Signed ? minIntN(Width) : 1 << (Width - 1));
  if (Signed)
    Result = B.CreateBinaryIntrinsic(Intrinsic::smax, Result, TopBit);
  Result =
      B.CreateBinaryIntrinsic(Signed ? Intrinsic::smin : Intrinsic::umin,
                              Result, B.getInt32(maxUIntN(Width - Signed)));
  return V->getType()->isDoubleTy()
             ? B.CreateSelect(B.CreateFCmpUNO(V, V), TopBit, Result)
             : Result;
}

/// The operand, with an 8-bit one extended to fill its i16.
static Value *integerOperand(ScalarBuilder &B, ptx::Type From) {
  return B.extractField(B.operand(Role::A), 0, bitsOf(From), isSigned(From));
}

static Value *roundToIntegral(ScalarBuilder &B, Value *V) {
  Intrinsic::ID ID = B.Op.has(Mod::Rni)   ? Intrinsic::rint
                     : B.Op.has(Mod::Rzi) ? Intrinsic::trunc
                     : B.Op.has(Mod::Rmi) ? Intrinsic::floor
                     : B.Op.has(Mod::Rpi) ? Intrinsic::ceil
                                          : Intrinsic::not_intrinsic;
  return ID ? B.CreateUnaryIntrinsic(ID, V) : V;
}

/// `.ftz` applies only to what is f32 in the instruction, and not on the way to
/// f16, where any tiny number rounds alike. A single scale factor flushes any
/// type.
static Value *floatOperand(ScalarBuilder &B, ptx::Type From, unsigned Index,
                           unsigned Lane) {
  bool Flushes = From == ptx::Type::F32 && B.flushes();
  if (Flushes && B.Op.type() == ptx::Type::F16)
    return markFlushed(B.callTyped("lift", B.Sources[Index]));
  if (Flushes || B.Op.has(Mod::ScaledN1Ue8m0))
    return B.decodeFlushed(B.Sources[Index], From, Lane);
  return B.decode(B.Sources[Index], From, Lane);
}

static Value *integerToInteger(ScalarBuilder &B, ptx::Type To, ptx::Type From) {
  Value *V = integerOperand(B, From);
  if (B.Op.has(Mod::Sat))
    V = B.clampTo(V, isSigned(From), bitsOf(To), isSigned(To));
  return B.CreateIntCast(V, B.resultType(), isSigned(From));
}

static Value *floatToInteger(ScalarBuilder &B, ptx::Type To, ptx::Type From) {
  Value *V = floatOperand(B, From, 0, 0);
  if (!B.Op.has(Mod::Rzi))
    V = roundToIntegral(B, V);
  return B.CreateTrunc(createFloatToInteger(B, V, bitsOf(To), isSigned(To)),
                       B.resultType());
}

/// Rounds an integer to \p Ty, which is f32 or f64.
static Value *roundInteger(ScalarBuilder &B, ptx::Type From, Type *Ty,
                           Rounding Mode) {
  Value *V = integerOperand(B, From);
  bool Signed = isSigned(From);
  if (Mode == Rounding::NearestEven ||
      int(bitsOf(From)) <= Ty->getFPMantissaWidth())
    return Signed ? B.CreateSIToFP(V, Ty) : B.CreateUIToFP(V, Ty);
  return callDeviceLib(B, "integer_to_f" + Twine(Ty->getScalarSizeInBits()), Ty,
                       {B.CreateIntCast(V, B.getInt64Ty(), Signed),
                        B.getInt1(Signed), B.modeArgument(Mode)});
}

/// Rounds an f32 or f64 to \p Ty, which is one of the two.
static Value *roundFloat(ScalarBuilder &B, Value *V, Type *Ty, Rounding Mode) {
  bool Narrows = V->getType()->isDoubleTy() && Ty->isFloatTy();
  if (Narrows && Mode != Rounding::NearestEven)
    return callDeviceLib(B, "narrow_f64", Ty, {V, B.modeArgument(Mode)});
  return Narrows && B.flushes() ? callDeviceLib(B, "narrow_rn_f64", Ty, V)
                                : B.CreateFPCast(V, Ty);
}

/// The random bits of `.rs` for one lane, from the top bit down.
static Value *randomBits(ScalarBuilder &B, ptx::Type To, unsigned Lane) {
  Value *Bits = B.operand(Role::Random);
  auto ToTop = [&](Value *V, unsigned Start, unsigned Width) {
    return B.CreateShl(B.extractField(V, Start, Width, false), 32 - Width);
  };
  if (lanesOf(To) == 2)
    return ToTop(Bits, 16 * Lane, To == ptx::Type::F16x2 ? 13 : 16);

  // Two lanes share 16 bits, which the upper reads backwards.
  unsigned Pair = Lane / 2;
  Value *Shared = nullptr;
  if (To == ptx::Type::E2m1x4) {
    Value *Lower = B.CreateLShr(ToTop(Bits, 8 * Pair, 8), 8);
    Shared = B.CreateOr(Lower, ToTop(Bits, 16 + 8 * Pair, 8));
  } else {
    Shared = ToTop(Bits, 16 * Pair, 16);
  }
  return Lane % 2 == 0
             ? Shared
             : B.CreateShl(
                   B.CreateUnaryIntrinsic(Intrinsic::bitreverse, Shared), 16);
}

/// A scale factor multiplies on the way to bf16, and otherwise divides.
static Value *scale(ScalarBuilder &B, Value *V, ptx::Type To, unsigned Lane) {
  Value *Exponent = B.operand(Role::Scale);
  if (!Exponent)
    return V;
  if (Lane && B.Op.has(Mod::ScaledN2Ue8m0))
    Exponent = B.CreateLShr(Exponent, 8);
  if (To != ptx::Type::Bf16x2)
    Exponent = B.CreateSub(B.getInt16(2 * 127), Exponent);
  return B.callTyped(
      B.hasSoftDenormals() ? "directed_mul" : "mul",
      {V, B.decode(Exponent, ptx::Type::Ue8m0), B.modeArgument(Rounding::Odd)});
}

bool scalar::hasNaNPayload(const ptx::Operation &Op) {
  ptx::Type To = Op.type(0), From = Op.type(1);
  if (!isFloat(To) || !isFloat(From) || Op.has(Mod::Sat))
    return false;
  if (From == ptx::Type::F64)
    return true;
  if (Op.hasAny(Mod::Ftz, Mod::Satfinite))
    return false;
  return Op.has(Mod::Rna) || (To == ptx::Type::F64 && From != ptx::Type::F16) ||
         (To == ptx::Type::F32 && From == ptx::Type::Bf16);
}

/// What becomes of the operand, if it is a NaN whose payload is kept, in the
/// narrow type \p To.
static Value *narrowNaN(ScalarBuilder &B, ptx::Type To) {
  if (To == ptx::Type::Tf32)
    return B.CreateAnd(B.CreateBitCast(B.operand(Role::A), B.getInt32Ty()),
                       0xffffe000);
  unsigned FractionBits = To == ptx::Type::F16 ? 10 : 7;
  Value *Bits = B.CreateBitCast(B.operand(Role::A), B.getInt64Ty());
  Value *Sign = B.CreateShl(B.CreateLShr(Bits, 63), 15);
  Value *Quiet = B.CreateOr(B.extractField(Bits, 52 - FractionBits, 15, false),
                            1 << (FractionBits - 1));
  return B.CreateTrunc(B.CreateOr(Sign, Quiet), B.getInt32Ty());
}

static Value *toFloat(ScalarBuilder &B, ptx::Type To, ptx::Type From,
                      unsigned Lane) {
  bool Narrow = isNarrowFloat(To);
  Type *Ty = To == ptx::Type::F64 ? B.getDoubleTy() : B.getFloatTy();
  Rounding Mode = B.rounding();
  Rounding First = Narrow ? Rounding::Odd : Mode;
  if (B.Op.hasAny(Mod::Rz, Mod::Rm, Mod::Rp))
    B.note("directed rounding");

  Value *V = nullptr;
  if (isFloat(From)) {
    // Separate operands are written from the highest lane down.
    V = lanesOf(From) > 1 ? floatOperand(B, From, 0, Lane)
                          : floatOperand(B, From, lanesOf(To) - 1 - Lane, 0);
    if (To == ptx::Type::F64 && !hasNaNPayload(B.Op) && !B.Op.has(Mod::Sat) &&
        !B.Options.FastMath)
      V = createCanonicalNaN(B, V);
    V = roundFloat(B, roundToIntegral(B, V), Ty, First);
  } else {
    // An integer that f32 cannot hold is beyond the range of f16 either way.
    V = roundInteger(B, From, Ty,
                     To == ptx::Type::F16 ? Rounding::NearestEven : First);
  }
  if (!Narrow)
    return B.clampFloat(B.flushF32(V));
  V = B.encode(B.clampFloat(scale(B, V, To, Lane)), To, Mode,
               Mode == Rounding::Stochastic ? randomBits(B, To, Lane)
                                            : nullptr);
  if (hasNaNPayload(B.Op))
    return B.CreateSelect(
        B.CreateFCmpUNO(B.operand(Role::A), B.operand(Role::A)),
        narrowNaN(B, To), V);
  if (!B.Op.has(Mod::Pzo))
    return V;
  Value *IsZero = B.CreateFCmpOEQ(B.decode(V, To), ConstantFP::getZero(Ty));
  return B.CreateSelect(IsZero, B.getInt32(0), V);
}

static Value *pack(ScalarBuilder &B, ptx::Type To) {
  unsigned Width = bitsOf(To);
  Values Lanes;
  for (unsigned Index : {1, 0}) {
    Value *V =
        B.clampTo(B.Sources[Index], /*FromSigned=*/true, Width, isSigned(To));
    Lanes.push_back(isSigned(To) ? B.extractField(V, 0, Width, false) : V);
  }
  if (B.Call.has(Role::C))
    Lanes.push_back(B.operand(Role::C));
  return B.packLanes(Lanes, Width);
}

Values scalar::lowerConversion(ScalarBuilder &B) {
  if (B.Op.opcode() != Opcode::Cvt)
    return {};
  ptx::Type To = B.Op.type(0), From = B.Op.type(1);
  if (B.Op.has(Mod::Pack))
    return {pack(B, To)};
  if (!isFloat(To))
    return {isFloat(From) ? floatToInteger(B, To, From)
                          : integerToInteger(B, To, From)};
  Values Lanes;
  for (unsigned Lane = 0; Lane < lanesOf(To); ++Lane)
    Lanes.push_back(toFloat(B, To, From, Lane));
  return {B.packLanes(Lanes, bitsOf(To) / lanesOf(To))};
}
