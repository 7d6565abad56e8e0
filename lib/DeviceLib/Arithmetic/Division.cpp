//===- Division.cpp - f32 division and square root ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Division.h"

using namespace ptx2spv::device;

DEVICE_FUNCTION(float, div_rn_f32)(float A, float B) { return divide(A, B); }
DEVICE_FUNCTION(float, sqrt_rn_f32)(float A) { return sqrt(A); }

/// The reciprocal of a divisor above 2^126 counts as zero.
DEVICE_FUNCTION(float, div_approx_f32)(float A, float B) {
  return abs(B) > 0x1p126f ? standIn(A) * copySign(0.0f, B) : divide(A, B);
}

DEVICE_FUNCTION(float, sqrt_approx_f32)(float A) {
  return anyRoot(A, largeRoot<refineRoot>);
}
