//===- Division.h - Correctly rounded f32 division and roots ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These functions take the device's inexact result as an argument, so that
// tests can give them the worst that OpenCL allows. One Newton step leaves the
// exact value between the result and a neighbour; exact residuals, from fma,
// then choose between the two.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIVISION_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIVISION_H

#include "Float.h"

namespace ptx2spv::device {

/// Long division, for operands or quotients near the ends of the range.
[[gnu::noinline]] inline float divideSlowly(float A, float B) {
  if (A == 0 || B == 0 || !isFinite(A) || !isFinite(B))
    return A / B;
  auto Normalize = [](float X) {
    Unpacked U = unpack(X);
    int Shift = __builtin_clz(U.Significand) - 8;
    return Unpacked{U.Significand << Shift, U.Exponent - Shift};
  };
  Unpacked N = Normalize(A), D = Normalize(B);
  int Smaller = N.Significand < D.Significand;
  int Exponent = N.Exponent - D.Exponent - Smaller + 127;

  // 24 bits, a rounding bit and a sticky bit.
  uint32_t Remainder = N.Significand << Smaller, Quotient = 0;
  for (int Bit = 0; Bit < 25; ++Bit) {
    bool Fits = Remainder >= D.Significand;
    Quotient = Quotient << 1 | Fits;
    Remainder = (Fits ? Remainder - D.Significand : Remainder) << 1;
  }
  Quotient = Quotient << 1 | (Remainder != 0);

  int Dropped = min(2 + max(1 - Exponent, 0), 28);
  uint32_t Magnitude =
      (uint32_t(min(max(Exponent, 1), 255) - 1) << 23) +
      ((Quotient + nearestEvenIncrement(Quotient, Dropped)) >> Dropped);
  uint32_t Sign = (bitsOf(A) ^ bitsOf(B)) & 0x80000000;
  return bitCast<float>(Sign | min(Magnitude, 0x7f800000U));
}

/// \p Reciprocal approximates `1 / B`.
inline float divide(float A, float B, float Reciprocal) {
  float Estimate = A * Reciprocal;
  float Q = fma(fma(-Estimate, B, A), Reciprocal, Estimate);
  float Residual = fma(-Q, B, A);
  float Neighbour = stepAway(Q, signBit(Residual) == signBit(A) ? 1 : -1);
  Q = abs(fma(-Neighbour, B, A)) < abs(Residual) ? Neighbour : Q;
  // Outside this range a residual could underflow, or a neighbour overflow.
  // There is one branch, since more would keep a kernel from being vectorised.
  unsigned InRange = unsigned(abs(A) > 0x1p-100f) &
                     (abs(Estimate) > 0x1p-100f) & (abs(Estimate) < 0x1p126f);
  unsigned IsZero = unsigned(A == 0) & (B != 0) & (Estimate == 0);
  if (!(InRange | IsZero)) [[unlikely]]
    return divideSlowly(A, B);
  return IsZero ? Estimate : Q;
}

/// Within a hair of half an ulp, from an \p Estimate of the root of \p A, which
/// is finite and at least 2^-96.
inline float refineRoot(float A, float Estimate) {
  return fma(fma(-Estimate, Estimate, A), 0.5f / Estimate, Estimate);
}

/// The same, correctly rounded: R is right if `R * below(R) < A <= R *
/// above(R)`.
inline float roundRoot(float A, float Estimate) {
  float Root = refineRoot(A, Estimate);
  float Below = stepAway(Root, -1), Above = stepAway(Root, 1);
  return fma(-Below, Root, A) <= 0  ? Below
         : fma(-Above, Root, A) > 0 ? Above
                                    : Root;
}

/// Extends refineRoot or roundRoot to every \p A.
template <float Improve(float, float)> float squareRoot(float A) {
  bool Tiny = A < 0x1p-96f;
  float Scaled = Tiny ? A * 0x1p64f : A;
  float Estimate = __builtin_sqrtf(Scaled);
  float Root = Improve(Scaled, Estimate) * (Tiny ? 0x1p-32f : 1);
  return A > 0 && isFinite(A) ? Root : Estimate;
}

inline float divide(float A, float B) { return divide(A, B, 1 / B); }
inline double divide(double A, double B) { return A / B; }
inline float sqrt(float A) { return squareRoot<roundRoot>(A); }
inline double sqrt(double A) { return __builtin_sqrt(A); }

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIVISION_H
