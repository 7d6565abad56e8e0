//===- Subnormals.cpp - Subnormal f32 numbers in software -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What `--soft-denormals` puts in place of the device's operations. Each
// routine is that operation, a test of whether flushing can have changed it,
// and a rare path.
//
//===----------------------------------------------------------------------===//

#include "Longhand.h"
#include "Reciprocal.h"

using namespace ptx2spv::device;

DEVICE_FUNCTION(float, soft_add_f32)(float A, float B) {
  return addSoftly(A, B);
}

/// A factor that is taken for zero makes the product zero or NaN.
DEVICE_FUNCTION(float, soft_mul_f32)(float A, float B) {
  float Product = A * B;
  if (abs(Product) > LeastNormal) [[likely]]
    return Product;
  return multiplySlowly(A, B);
}

/// Even beside a large product, a subnormal \p C can break a tie.
DEVICE_FUNCTION(float, soft_fma_f32)(float A, float B, float C) {
  float Result = fma(A, B, C);
  unsigned Small = unsigned(abs(Result) <= LeastNormal) & (A != 0) & (B != 0);
  if (Small | anySubnormal(A, B, C)) [[unlikely]]
    return fmaSlowly(A, B, C);
  return Result;
}

/// A device may divide by way of a reciprocal, so that must be normal too.
DEVICE_FUNCTION(float, soft_div_f32)(float A, float B) {
  float Quotient = A / B;
  unsigned Small = unsigned(abs(Quotient) <= LeastNormal) & (A != 0);
  if (Small | (abs(B) > 0x1p125f) | anySubnormal(A, B)) [[unlikely]]
    return divideSlowly(A, B);
  return Quotient;
}

DEVICE_FUNCTION(float, soft_rsqrt_approx_f32)(float A) {
  bool Tiny = abs(A) < LeastNormal;
  return reciprocalRoot(Tiny ? scaleUp(A) : A) * (Tiny ? 0x1p75f : 1);
}

/// \p A, changed so that the device compares it rightly with \p B, which gets
/// the same change. It can go wrong only if neither is normal.
DEVICE_FUNCTION(float, comparable_f32)(float A, float B) {
  bool BothTiny = anySubnormal(fromBits(bitsOf(A) | bitsOf(B)));
  return fromBits(bitsOf(A) | (BothTiny ? bitsOf(LeastNormal) : 0));
}

DEVICE_FUNCTION(float, lift_f32)(float A) { return lift(A); }
