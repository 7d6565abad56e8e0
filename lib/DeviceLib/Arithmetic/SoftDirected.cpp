//===- SoftDirected.cpp - Directed rounding that is flush-proof -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A rounding error can be subnormal though the operands and the result are not.
// So even `.ftz` needs a path in integers for small numbers.
//
//===----------------------------------------------------------------------===//

#include "Directed.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

/// Such numbers are multiples of 2^-63, so no product or error is subnormal.
template <typename... Floats> static bool areCoarse(Floats... X) {
  return (unsigned(nonZeroRank(X) >= nonZeroRank(0x1p-40f)) & ...);
}

static float product(float A, float B, Rounding Mode, Underflow Small) {
  if (areCoarse(A, B)) [[likely]]
    return multiply(A, B, Mode);
  return multiplySlowly(A, B, Mode, Small);
}

static float fused(float A, float B, float C, Rounding Mode, Underflow Small) {
  if (areCoarse(A, B, C)) [[likely]]
    return multiplyAdd(A, B, C, Mode);
  return fmaSlowly(A, B, C, Mode, Small);
}

/// For f16 numbers and their products, which are all coarse.
DEVICE_FUNCTION(float, add_halves_f32)(float A, float B, Rounding Mode) {
  return add(A, B, Mode);
}

DEVICE_FUNCTION(float, directed_add_f32)(float A, float B, Rounding Mode) {
  if (areCoarse(A, B)) [[likely]]
    return add(A, B, Mode);
  return fmaSlowly(A, 1, B, Mode);
}

DEVICE_FUNCTION(float, directed_mul_f32)(float A, float B, Rounding Mode) {
  return product(A, B, Mode, Underflow::Gradual);
}

DEVICE_FUNCTION(float, directed_mul_ftz_f32)(float A, float B, Rounding Mode) {
  return product(A, B, Mode, Underflow::Flush);
}

DEVICE_FUNCTION(float, directed_fma_f32)
(float A, float B, float C, Rounding Mode) {
  return fused(A, B, C, Mode, Underflow::Gradual);
}

DEVICE_FUNCTION(float, directed_fma_ftz_f32)
(float A, float B, float C, Rounding Mode) {
  return fused(A, B, C, Mode, Underflow::Flush);
}

DEVICE_FUNCTION(float, directed_div_f32)(float A, float B, Rounding Mode) {
  if (areCoarse(A, B) && abs(B) < 0x1p40f) [[likely]]
    return quotient(A, B, Mode);
  return divideSlowly(A, B, Mode);
}

DEVICE_FUNCTION(float, directed_sqrt_f32)(float A, Rounding Mode) {
  return anyRoot(A, [=](float Large) { return root(Large, Mode); });
}
