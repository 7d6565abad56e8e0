//===- Conversion.cpp - cvt and cvt.pack ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include "Real.h"
#include <algorithm>
#include <cmath>

using namespace oracle;

static bool is(const Type &T, std::string_view Name) {
  return T.Float && T.Float->Name == Name;
}

static Real source(const Instruction &I, uint64_t Bits, unsigned Lane) {
  const Type &From = I.Types[1];
  if (!From.Float)
    return From.Signed
               ? Real::of(MPFR_RNDN, mpfr_set_sj, intmax_t(From.integer(Bits)))
               : Real::of(MPFR_RNDN, mpfr_set_uj,
                          uintmax_t(From.integer(Bits)));
  uint64_t Code = From.lane(Bits, Lane);
  bool Flushes = I.has("n1") ||
                 (is(From, "f32") && I.has("ftz") && !is(I.Types[0], "f16"));
  Real Number = From.Float->decode(Flushes ? From.Float->flush(Code) : Code);
  if (I.has("rni") || I.has("rzi") || I.has("rmi") || I.has("rpi"))
    mpfr_rint(Number, Number, Rounder::of(I).Mode);
  return Number;
}

static Wide toInteger(const Instruction &I, uint64_t Bits) {
  const Type &To = I.Types[0], &From = I.Types[1];
  if (!From.Float)
    return I.has("sat") ? To.clamp(From.integer(Bits)) : From.integer(Bits);
  Real Number = source(I, Bits, 0);
  if (Number.isNaN())
    return From.Width == 64 || To.Width == 64 ? Wide(1) << (To.Width - 1) : 0;
  return To.clamp(Wide(std::clamp(Number.toDouble(), -0x1p100, 0x1p100)));
}

/// The random bits of one lane, as a fraction.
static double dither(const Type &To, uint64_t Bits, unsigned Lane) {
  if (To.Lanes == 2) {
    int Count = 23 - To.Float->FractionBits;
    return std::ldexp(Bits >> 16 * Lane & lowBits(Count), -Count);
  }
  unsigned Pair = Lane / 2;
  double Fraction = 0;
  for (unsigned Index = 0; Index < 16; ++Index) {
    unsigned Position = To.Width == 4 ? Index / 8 * 16 + Pair * 8 + Index % 8
                                      : Pair * 16 + Index;
    Fraction += std::ldexp(bit(Bits, Position),
                           Lane % 2 ? -1 - int(Index) : int(Index) - 16);
  }
  return Fraction;
}

/// What becomes of the NaN \p Code, unless that is the one with all bits set.
static std::optional<uint64_t> convertNaN(const Instruction &I, uint64_t Code) {
  const Type &To = I.Types[0], &From = I.Types[1];
  if (!From.Float || !From.Float->isNaN(Code) || I.has("sat") ||
      I.has("satfinite"))
    return std::nullopt;
  if (To.Float == From.Float && To.Width >= 32 && I.Modifiers.empty())
    return Code;
  if (I.has("rna"))
    return Code >> 13 << 13;
  if (is(To, "f32") && is(From, "bf16") && !I.has("ftz"))
    return Code << 16;
  if (is(To, "f64") && (I.has("ftz") || is(From, "f16")))
    return To.Float->carryNaN(*Format::find("f32"), 0x7fffffff);
  if (is(To, "f64") || is(From, "f64"))
    return To.Float->carryNaN(*From.Float, Code);
  return std::nullopt;
}

static uint64_t toFloat(const Instruction &I, Inputs In, unsigned Lane) {
  if (std::optional<uint64_t> NaN = convertNaN(I, In[0]))
    return *NaN;
  const Type &To = I.Types[0];
  Real Number = I.Types[1].Lanes > 1 ? source(I, In[0], Lane)
                                     : source(I, In[To.Lanes - 1 - Lane], 0);
  if (I.has("n1") || I.has("n2")) {
    Real Scale = Format::find("ue8m0")->decode(
        Type{8}.lane(In.back(), I.has("n2") ? Lane : 0));
    Number = Real::of(MPFR_RNDN, To.Width == 16 ? mpfr_mul : mpfr_div, Number,
                      Scale);
  }
  Rounder How = Rounder::of(I);
  if (I.has("rs"))
    How.Dither = dither(To, In.back(), Lane);
  uint64_t Code = To.Float->encode(clampResult(I, Number), How);
  if (I.has("pzo") && Code == To.Float->signBit())
    return 0;
  if (is(To, "tf32"))
    return Code << 13;
  return is(To, "f32") && I.has("ftz") ? To.Float->flush(Code) : Code;
}

bool oracle::evaluateConversion(const Instruction &I, Inputs In, Outputs Out) {
  if (!I.is("cvt"))
    return false;
  const Type &To = I.Types[0];
  if (I.has("pack")) {
    Out[0] = In.size() == 3 ? In[2] : 0;
    for (unsigned Index : {0, 1})
      Out[0] = Out[0] << To.Width |
               To.lane(To.clamp(I.Types[1].integer(In[Index])), 0);
  } else if (To.Float) {
    Out[0] = eachLane(To, [&](unsigned Lane) { return toFloat(I, In, Lane); });
  } else {
    Out[0] = toInteger(I, In[0]);
  }
  return true;
}
