//===- Reciprocal.h - rcp.approx and rsqrt.approx ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are flush-proof as long as neither operand nor result is near 2^-126.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_RECIPROCAL_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_RECIPROCAL_H

#include "Float.h"

namespace ptx2spv::device {

/// One Newton step. Its \p Error is not finite if \p Estimate is 0 or infinite.
inline float correct(float Estimate, float Error) {
  return isFinite(Error) ? fma(Error, Estimate, Estimate) : Estimate;
}

inline float reciprocal(float A) {
  float Estimate = 1 / A;
  return correct(Estimate, fma(-A, Estimate, 1.0f));
}

inline float reciprocalRoot(float A) {
  float Estimate = 1 / __builtin_sqrtf(A);
  return correct(Estimate, 0.5f * fma(-(A * Estimate), Estimate, 1.0f));
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_RECIPROCAL_H
