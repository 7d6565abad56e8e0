//===- Approximate.cpp - Approximate instructions -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are the instructions for which PTX promises more than a device's own
// function can be relied on for.
//
//===----------------------------------------------------------------------===//

#include "Division.h"

using namespace ptx2spv::device;

/// One Newton step. Its \p Error is not finite if \p Estimate is 0 or infinite.
static float correct(float Estimate, float Error) {
  return isFinite(Error) ? fma(Error, Estimate, Estimate) : Estimate;
}

DEVICE_FUNCTION(float, rcp_approx_f32)(float A) {
  float Estimate = 1 / A;
  return correct(Estimate, fma(-A, Estimate, 1.0f));
}

DEVICE_FUNCTION(float, rsqrt_approx_f32)(float A) {
  float Estimate = 1 / __builtin_sqrtf(A);
  return correct(Estimate, 0.5f * fma(-(A * Estimate), Estimate, 1.0f));
}

DEVICE_FUNCTION(float, sqrt_approx_f32)(float A) {
  return squareRoot<refineRoot>(A);
}

/// The reciprocal of a divisor above 2^126 counts as zero.
DEVICE_FUNCTION(float, div_approx_f32)(float A, float B) {
  return abs(B) > 0x1p126f ? A * copySign(0.0f, B) : divide(A, B);
}

DEVICE_FUNCTION(float, ex2_approx_f32)(float A) {
  float Clamped = A > -160 ? min(A, 130.0f) : -160;
  // The sum has no bits below 1, so it rounds as rint does, which on PoCL is
  // slower than all the rest.
  constexpr float Shift = 0x1.8p23f;
  float Shifted = Clamped + Shift, Fraction = Clamped - (Shifted - Shift);
  // The Taylor series of 2^x, whose remainder on [-1/2, 1/2] is 0.1 ulp.
  float Power = 1.5252734e-5f;
  Power = fma(Power, Fraction, 1.5403530e-4f);
  Power = fma(Power, Fraction, 1.3333558e-3f);
  Power = fma(Power, Fraction, 9.6181291e-3f);
  Power = fma(Power, Fraction, 5.5504109e-2f);
  Power = fma(Power, Fraction, 2.4022651e-1f);
  Power = fma(Power, Fraction, 6.9314718e-1f);
  Power = fma(Power, Fraction, 1.0f);
  // Two factors reach both infinity and the subnormal numbers.
  int Exponent = int(bitsOf(Shifted) - bitsOf(Shift)), Half = Exponent >> 1;
  Power = Power * powerOfTwo<float>(Half) * powerOfTwo<float>(Exponent - Half);
  return isNaN(A) ? A : Power;
}

/// Leaves only a significand near 1 to the device, whose error is then small
/// beside the exponent.
DEVICE_FUNCTION(float, lg2_approx_f32)(float A) {
  bool Subnormal = A < 0x1p-126f;
  uint32_t Bits = bitsOf(Subnormal ? A * 0x1p24f : A);
  int Exponent = int32_t(Bits - bitsOf(0.75f)) >> 23;
  float Significand = bitCast<float>(Bits - (uint32_t(Exponent) << 23));
  bool Ordinary = A > 0 && isFinite(A);
  return __builtin_log2f(Ordinary ? Significand : A) +
         float(Subnormal ? Exponent - 24 : Exponent);
}

/// PTX wants only 11 bits, but exactly 1 at infinity, which PoCL's tanh misses.
DEVICE_FUNCTION(float, tanh_approx_f32)(float A) {
  constexpr float TwoOverLn2 = 2.8853901f;
  float Square = A * A;
  float Series = A * fma(Square, fma(Square, 2.0f / 15, -1.0f / 3), 1.0f);
  // PoCL folds exp2 of a constant NaN to an arbitrary value.
  float Bounded = abs(A) < 16 ? abs(A) : 16;
  float Quotient = 1 - 2 / (__builtin_exp2f(Bounded * TwoOverLn2) + 1);
  return abs(A) >= 0.125f ? copySign(Quotient, A) : Series;
}

/// What `rcp.approx.ftz.f64` and `rsqrt.approx.ftz.f64` keep of their operand
/// and of their result.
DEVICE_FUNCTION(double, upper_word_f64)(double A) {
  double Upper = flush(bitCast<double>(bitsOf(A) >> 32 << 32));
  return bitCast<double>(isNaN(Upper) ? 0x7fffffff00000000 : bitsOf(Upper));
}
