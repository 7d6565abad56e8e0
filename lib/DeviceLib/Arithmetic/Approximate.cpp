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

#include "Reciprocal.h"

using namespace ptx2spv::device;

DEVICE_FUNCTION(float, rcp_approx_f32)(float A) { return reciprocal(A); }
DEVICE_FUNCTION(float, rsqrt_approx_f32)(float A) { return reciprocalRoot(A); }

/// What `rcp.approx.ftz.f64` and `rsqrt.approx.ftz.f64` keep of their operand
/// and of their result.
DEVICE_FUNCTION(double, upper_word_f64)(double A) {
  double Upper = flush(bitCast<double>(bitsOf(A) >> 32 << 32));
  return bitCast<double>(isNaN(Upper) ? 0x7fffffff00000000 : bitsOf(Upper));
}
