//===- Flushing.cpp - Instructions with .ftz ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The operands of each `_ftz` routine are flushed already. Its result is the
// same whether or not the device flushes, so it cannot take the sign of a small
// result from that result.
//
//===----------------------------------------------------------------------===//

#include "Reciprocal.h"
#include "Selection.h"

using namespace ptx2spv::device;

DEVICE_FUNCTION(float, flush_f32)(float A) { return flush(A); }

/// Takes and gives the bits of a number in the low half.
DEVICE_FUNCTION(uint32_t, flush_f16)(uint32_t A) {
  return A & (A & 0x7c00 ? 0xffff : 0x8000);
}

/// A small sum is exact.
DEVICE_FUNCTION(float, add_ftz_f32)(float A, float B) {
  float Sum = A + B;
  uint32_t Sign = A < -B ? 0x80000000 : signOf(A) & signOf(B);
  return abs(Sum) < LeastNormal ? fromBits(Sign) : Sum;
}

/// Rounding to 24 bits decides whether a result is flushed, but the device
/// rounds more coarsely there, or flushes first. So the \p Result comes with
/// the same one \p Scaled up. If that overflowed, the result is not small.
static float flushRounded(float Result, float Scaled, float Scale,
                          uint32_t Sign) {
  float Least = LeastNormal * Scale;
  float Small =
      fromBits(Sign | (abs(Scaled) < Least ? 0 : bitsOf(LeastNormal)));
  return abs(Scaled) <= Least ? Small : Result;
}

DEVICE_FUNCTION(float, mul_ftz_f32)(float A, float B) {
  return flushRounded(A * B, A * (B + B), 2, signOfProduct(A, B));
}

/// What cancelling leaves is at least 2^-175, so once scaled it has a sign.
/// Only a product alone can be smaller.
DEVICE_FUNCTION(float, fma_ftz_f32)(float A, float B, float C) {
  float Result = fma(A, B, C);
  if (abs(Result) > LeastNormal) [[likely]]
    return Result;
  constexpr float Scale = 0x1p64f;
  float Scaled = fma(A, B * Scale, C * Scale);
  bool IsProduct = unsigned(C == 0) & (A != 0) & (B != 0);
  return flushRounded(Result, Scaled, Scale,
                      IsProduct ? signOfProduct(A, B) : signOf(Scaled));
}

/// Flushes the \p Quotient of \p A and \p B. No quotient lies between a power
/// of two and the 24-bit number below it.
static float flushQuotient(float Quotient, float A, float B) {
  return abs(A) * 0x1p126f < abs(B) ? fromBits(signOfProduct(A, B)) : Quotient;
}

DEVICE_FUNCTION(float, flush_quotient_f32)(float Quotient, float A, float B) {
  return flushQuotient(Quotient, A, B);
}

/// For a device that rounds its division correctly.
DEVICE_FUNCTION(float, div_ftz_f32)(float A, float B) {
  return flushQuotient(A / B, A, B);
}

DEVICE_FUNCTION(float, rcp_approx_ftz_f32)(float A) {
  float Scale = abs(A) > 1 ? 0.25f : 1;
  return abs(A) > 0x1p126f ? fromBits(signOf(A))
                           : reciprocal(A * Scale) * Scale;
}

DEVICE_FUNCTION(float, rsqrt_approx_ftz_f32)(float A) {
  return reciprocalRoot(A);
}

DEVICE_FUNCTION(float, min_ftz_f32)(float A, float B) { return minimum(A, B); }
DEVICE_FUNCTION(float, max_ftz_f32)(float A, float B) { return maximum(A, B); }
