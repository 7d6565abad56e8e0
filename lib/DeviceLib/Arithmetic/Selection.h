//===- Selection.h - Minimum and maximum ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_SELECTION_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_SELECTION_H

#include "Float.h"

namespace ptx2spv::device {

// Unlike OpenCL's fmin and fmax, these order -0 below +0, and pass over a
// signalling NaN as they do over a quiet one.

template <typename T> T minimum(T A, T B) {
  T Smaller = A < B || isNaN(B) ? A : B;
  return A == B ? bitCast<T>(bitsOf(A) | bitsOf(B)) : Smaller;
}

template <typename T> T maximum(T A, T B) {
  T Larger = A > B || isNaN(B) ? A : B;
  return A == B ? bitCast<T>(bitsOf(A) & bitsOf(B)) : Larger;
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_SELECTION_H
