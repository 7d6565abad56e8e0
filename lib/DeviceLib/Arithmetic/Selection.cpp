//===- Selection.cpp - Minimum, maximum and flushing ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Float.h"

using namespace ptx2spv::device;

// Unlike OpenCL's fmin and fmax, these order -0 below +0, and pass over a
// signalling NaN as they do over a quiet one.

template <typename T> static T minimum(T A, T B) {
  T Smaller = A < B || isNaN(B) ? A : B;
  return A == B ? bitCast<T>(bitsOf(A) | bitsOf(B)) : Smaller;
}

template <typename T> static T maximum(T A, T B) {
  T Larger = A > B || isNaN(B) ? A : B;
  return A == B ? bitCast<T>(bitsOf(A) & bitsOf(B)) : Larger;
}

DEVICE_FUNCTION(float, min_f32)(float A, float B) { return minimum(A, B); }
DEVICE_FUNCTION(float, max_f32)(float A, float B) { return maximum(A, B); }
DEVICE_FUNCTION(double, min_f64)(double A, double B) { return minimum(A, B); }
DEVICE_FUNCTION(double, max_f64)(double A, double B) { return maximum(A, B); }

DEVICE_FUNCTION(float, flush_f32)(float A) { return flush(A); }

/// \p Twice is the same product with a doubled factor. If that overflowed, the
/// product is not subnormal.
DEVICE_FUNCTION(float, flush_product_f32)(float Product, float Twice) {
  return abs(Twice) < 0x1p-125f ? copySign(0.0f, Product) : Product;
}

/// No quotient lies between a power of two and the 24-bit number below it.
DEVICE_FUNCTION(float, flush_quotient_f32)(float Quotient, float A, float B) {
  return abs(A) * 0x1p126f < abs(B) ? copySign(0.0f, Quotient) : Quotient;
}

/// Takes and gives the bits of a number in the low half.
DEVICE_FUNCTION(uint32_t, flush_f16)(uint32_t A) {
  return A & (A & 0x7c00 ? 0xffff : 0x8000);
}
