//===- Exponential.cpp - Approximate ex2, lg2 and tanh --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Float.h"

using namespace ptx2spv::device;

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
  // Two factors reach infinity. A subnormal result is counted in units of
  // 2^-149, and rounded by an addition.
  bool Subnormal = Clamped < -126;
  int Exponent = int(bitsOf(Shifted) - bitsOf(Shift)) + (Subnormal ? 149 : 0);
  int Half = Exponent >> 1;
  Power = Power * powerOfTwo<float>(Half) * powerOfTwo<float>(Exponent - Half);
  float Units = Subnormal ? 0x1p23f : 0;
  Power = fromBits(bitsOf(Power + Units) - bitsOf(Units));
  return isNaN(A) ? A : Power;
}

/// Leaves only a significand near 1 to the device, whose error is then small
/// beside the exponent.
DEVICE_FUNCTION(float, lg2_approx_f32)(float A) {
  bool Subnormal = abs(A) < LeastNormal;
  A = Subnormal ? scaleUp(A) : A;
  uint32_t Bits = bitsOf(A);
  int Exponent = int32_t(Bits - bitsOf(0.75f)) >> 23;
  float Significand = bitCast<float>(Bits - (uint32_t(Exponent) << 23));
  bool Ordinary = A > 0 && isFinite(A);
  return __builtin_log2f(Ordinary ? Significand : A) +
         float(Subnormal ? Exponent - 150 : Exponent);
}

/// PTX wants only 11 bits, but exactly 1 at infinity, which PoCL's tanh misses.
DEVICE_FUNCTION(float, tanh_approx_f32)(float A) {
  constexpr float TwoOverLn2 = 2.8853901f;
  float Square = A * A;
  float Series = A * fma(Square, fma(Square, 2.0f / 15, -1.0f / 3), 1.0f);
  // PoCL folds exp2 of a constant NaN to an arbitrary value.
  float Bounded = abs(A) < 16 ? abs(A) : 16;
  float Quotient = 1 - 2 / (__builtin_exp2f(Bounded * TwoOverLn2) + 1);
  return abs(A) >= 0.125f    ? copySign(Quotient, A)
         : abs(A) < 0x1p-64f ? A
                             : Series;
}
