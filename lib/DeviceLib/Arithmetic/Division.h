//===- Division.h - Correctly rounded f32 division and roots ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These functions take the device's inexact result as an argument, so that
// tests can give them the worst that OpenCL allows. One Newton step leaves the
// exact value between the result and a neighbour; exact residuals, from fma,
// then choose between the two. They are flush-proof.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIVISION_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIVISION_H

#include "Longhand.h"

namespace ptx2spv::device {

/// \p Reciprocal approximates `1 / B`.
inline float divide(float A, float B, float Reciprocal) {
  float Estimate = A * Reciprocal;
  float Q = fma(fma(-Estimate, B, A), Reciprocal, Estimate);
  float Residual = fma(-Q, B, A);
  float Neighbour = stepAway(Q, signBit(Residual) == signBit(A) ? 1 : -1);
  Q = abs(fma(-Neighbour, B, A)) < abs(Residual) ? Neighbour : Q;
  // Outside this range something could be subnormal, or a neighbour overflow.
  // There is one branch, since more would keep a kernel from being vectorised.
  unsigned InRange = unsigned(abs(A) > 0x1p-76f) & (abs(Estimate) > 0x1p-100f) &
                     (abs(Estimate) < 0x1p126f);
  unsigned IsZero = isZero(A);
  unsigned HasReciprocal =
      unsigned(abs(B) >= LeastNormal) & (abs(B) < 0x1p125f);
  if (!((InRange | IsZero) & HasReciprocal)) [[unlikely]]
    return divideSlowly(A, B);
  return IsZero ? Estimate : Q;
}

/// Within a hair of half an ulp, from an \p Estimate of the root of \p A, which
/// is finite and at least 2^-64.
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

/// Extends refineRoot or roundRoot to every \p A from 2^-64 up, and to those
/// that have no root to improve.
template <float Improve(float, float)> float largeRoot(float A) {
  float Estimate = __builtin_sqrtf(A);
  float Root = Improve(A, Estimate);
  return A > 0 && isFinite(A) ? Root : Estimate;
}

/// Extends \p Root to what is below 2^-64.
template <typename Function> float anyRoot(float A, Function Root) {
  bool Tiny = abs(A) < 0x1p-64f;
  return Root(Tiny ? scaleUp(A) : A) * (Tiny ? 0x1p-75f : 1);
}

inline float divide(float A, float B) { return divide(A, B, 1 / B); }
inline double divide(double A, double B) { return A / B; }
inline float sqrt(float A) { return anyRoot(A, largeRoot<roundRoot>); }
inline double sqrt(double A) { return __builtin_sqrt(A); }

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIVISION_H
