//===- SoftVectors.cpp - Subnormal numbers in matrix products -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A matrix product has hundreds of operations, and a compiler that inlines a
// rare path for each takes many seconds. So a vector has one rare path, in a
// loop.
//
//===----------------------------------------------------------------------===//

#include "Longhand.h"

using namespace ptx2spv::device;

template <int Lanes>
using Floats = float __attribute__((ext_vector_type(Lanes)));

/// Whether \p X is zero or a multiple of 2^-126, as all sums of such are.
static bool isCoarseTerm(float X) {
  return nonZeroRank(X) >= nonZeroRank(0x1p-103f);
}

static bool isCoarseProduct(float A, float B) {
  return min(nonZeroRank(A), nonZeroRank(B)) >= nonZeroRank(0x1p-40f);
}

/// Computes again each lane of the device's \p Result that may be wrong. The
/// loop has no fixed count, so it is not unrolled.
template <int Lanes, typename Test, typename Function>
static Floats<Lanes> repair(Floats<Lanes> Result, Test IsRight,
                            Function Compute) {
  uint32_t Doubtful = 0;
#pragma unroll
  for (int Lane = 0; Lane < Lanes; ++Lane)
    Doubtful |= uint32_t(!IsRight(Lane)) << Lane;
  for (; Doubtful; Doubtful &= Doubtful - 1) {
    int Lane = __builtin_ctz(Doubtful);
    Result[Lane] = Compute(Lane);
  }
  return Result;
}

#define VECTOR_ARITHMETIC(N)                                                   \
  DEVICE_FUNCTION(Floats<N>, soft_add_f32x##N)(Floats<N> A, Floats<N> B) {     \
    return repair<N>(                                                          \
        A + B,                                                                 \
        [=](int I) { return isCoarseTerm(A[I]) && isCoarseTerm(B[I]); },       \
        [=](int I) { return addSoftly(A[I], B[I]); });                         \
  }                                                                            \
  DEVICE_FUNCTION(Floats<N>, soft_mul_f32x##N)(Floats<N> A, Floats<N> B) {     \
    return repair<N>(                                                          \
        A * B, [=](int I) { return isCoarseProduct(A[I], B[I]); },             \
        [=](int I) { return multiplySlowly(A[I], B[I]); });                    \
  }                                                                            \
  DEVICE_FUNCTION(Floats<N>, soft_fma_f32x##N)                                 \
  (Floats<N> A, Floats<N> B, Floats<N> C) {                                    \
    return repair<N>(                                                          \
        __builtin_elementwise_fma(A, B, C),                                    \
        [=](int I) {                                                           \
          return isCoarseProduct(A[I], B[I]) && isCoarseTerm(C[I]);            \
        },                                                                     \
        [=](int I) { return fmaSlowly(A[I], B[I], C[I]); });                   \
  }

VECTOR_ARITHMETIC(4)
VECTOR_ARITHMETIC(8)
