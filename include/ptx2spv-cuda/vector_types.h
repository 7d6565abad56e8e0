//===- vector_types.h - CUDA's vector types and dim3 --------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_VECTOR_TYPES_H
#define PTX2SPV_CUDA_VECTOR_TYPES_H

#include "host_defines.h"

/// Applies X to the name and the element type of each family of vectors.
#define __PTX2SPV_VECTORS(X)                                                   \
  X(char, signed char)                                                         \
  X(uchar, unsigned char)                                                      \
  X(short, short)                                                              \
  X(ushort, unsigned short)                                                    \
  X(int, int)                                                                  \
  X(uint, unsigned)                                                            \
  X(float, float)                                                              \
  __PTX2SPV_WIDE_VECTORS(X)

/// Those of them that also come with a stated alignment, as in double4_32a.
#define __PTX2SPV_WIDE_VECTORS(X)                                              \
  X(long, long)                                                                \
  X(ulong, unsigned long)                                                      \
  X(longlong, long long)                                                       \
  X(ulonglong, unsigned long long)                                             \
  X(double, double)

#define __PTX2SPV_VECTOR(Name, Alignment, ...)                                 \
  typedef struct __align__(Alignment) Name {                                   \
    __VA_ARGS__;                                                               \
  } Name;

#define __PTX2SPV_DEFINE(Name, T)                                              \
  __PTX2SPV_VECTOR(Name##1, sizeof(T), T x)                                    \
  __PTX2SPV_VECTOR(Name##2, 2 * sizeof(T), T x, y)                             \
  __PTX2SPV_VECTOR(Name##3, sizeof(T), T x, y, z)                              \
  __PTX2SPV_VECTOR(Name##4, sizeof(T) > 4 ? 16 : 4 * sizeof(T), T x, y, z, w)
__PTX2SPV_VECTORS(__PTX2SPV_DEFINE)
#undef __PTX2SPV_DEFINE

#define __PTX2SPV_DEFINE(Name, T)                                              \
  __PTX2SPV_VECTOR(Name##4_16a, 16, T x, y, z, w)                              \
  __PTX2SPV_VECTOR(Name##4_32a, 32, T x, y, z, w)
__PTX2SPV_WIDE_VECTORS(__PTX2SPV_DEFINE)
#undef __PTX2SPV_DEFINE
#undef __PTX2SPV_VECTOR

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned __x = 1, unsigned __y = 1,
                                     unsigned __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ constexpr dim3(uint3 __v)
      : x(__v.x), y(__v.y), z(__v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;

#endif // PTX2SPV_CUDA_VECTOR_TYPES_H
