//===- Directed.cpp - Arithmetic in directed rounding ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Directed.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

#define DIRECTED_ARITHMETIC(T, Suffix)                                         \
  DEVICE_FUNCTION(T, add_##Suffix)(T A, T B, Rounding Mode) {                  \
    return add(A, B, Mode);                                                    \
  }                                                                            \
  DEVICE_FUNCTION(T, mul_##Suffix)(T A, T B, Rounding Mode) {                  \
    return multiply(A, B, Mode);                                               \
  }                                                                            \
  DEVICE_FUNCTION(T, fma_##Suffix)(T A, T B, T C, Rounding Mode) {             \
    return multiplyAdd(A, B, C, Mode);                                         \
  }                                                                            \
  DEVICE_FUNCTION(T, div_##Suffix)(T A, T B, Rounding Mode) {                  \
    return quotient(A, B, Mode);                                               \
  }                                                                            \
  DEVICE_FUNCTION(T, sqrt_##Suffix)(T A, Rounding Mode) {                      \
    return root(A, Mode);                                                      \
  }

DIRECTED_ARITHMETIC(float, f32)
DIRECTED_ARITHMETIC(double, f64)
