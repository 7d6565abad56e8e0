//===- libdevice.h - What the translator's libdevice lacks ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function that is defined here takes the place of the translator's.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_LIBDEVICE_H
#define PTX2SPV_CUDA_DETAIL_LIBDEVICE_H

// Clang takes this attribute only on a first declaration.
#define __PTX2SPV_MISSING(Name, ...)                                           \
  extern "C" __device__ double __nv_##Name(__VA_ARGS__ double)                 \
      __attribute__((error("ptx-cc has no '" #Name "' for device code")));     \
  extern "C" __device__ float __nv_##Name##f(__VA_ARGS__ float)                \
      __attribute__((error("ptx-cc has no '" #Name "f' for device code")));
__PTX2SPV_MISSING(cyl_bessel_i0, )
__PTX2SPV_MISSING(cyl_bessel_i1, )
__PTX2SPV_MISSING(j0, )
__PTX2SPV_MISSING(j1, )
__PTX2SPV_MISSING(y0, )
__PTX2SPV_MISSING(y1, )
__PTX2SPV_MISSING(jn, int, )
__PTX2SPV_MISSING(yn, int, )
#undef __PTX2SPV_MISSING

#include <__clang_cuda_libdevice_declares.h>

#define __PTX2SPV_ROUTINE extern "C" __device__ __PTX2SPV_INLINE

// As instructions, these obey -ftz and are folded.
__PTX2SPV_ROUTINE float __nv_fabsf(float __x) { return __builtin_fabsf(__x); }
__PTX2SPV_ROUTINE float __nv_sqrtf(float __x) { return __builtin_sqrtf(__x); }
__PTX2SPV_ROUTINE float __nv_floorf(float __x) { return __builtin_floorf(__x); }
__PTX2SPV_ROUTINE float __nv_ceilf(float __x) { return __builtin_ceilf(__x); }
__PTX2SPV_ROUTINE float __nv_fminf(float __x, float __y) {
  return __builtin_fminf(__x, __y);
}
__PTX2SPV_ROUTINE float __nv_fmaxf(float __x, float __y) {
  return __builtin_fmaxf(__x, __y);
}
__PTX2SPV_ROUTINE float __nv_fmaf(float __x, float __y, float __z) {
  return __builtin_fmaf(__x, __y, __z);
}

__PTX2SPV_ROUTINE float __nv_frsqrt_rn(float __x) {
  return __nv_drcp_rn(__nv_dsqrt_rn(__x));
}

// CUDA gives these no bound on the error. A length that overflows still has a
// reciprocal.
#define __PTX2SPV_NORMS(T, F)                                                  \
  __PTX2SPV_ROUTINE T __scaled_norm##F(int __count, const T *__values,         \
                                       T __scale) {                            \
    T __length = 0;                                                            \
    for (int __i = 0; __i < __count; ++__i)                                    \
      __length = __nv_hypot##F(__length, __values[__i] * __scale);             \
    return __length;                                                           \
  }                                                                            \
  __PTX2SPV_ROUTINE T __nv_norm##F(int __count, const T *__values) {           \
    return __scaled_norm##F(__count, __values, 1);                             \
  }                                                                            \
  __PTX2SPV_ROUTINE T __nv_rnorm##F(int __count, const T *__values) {          \
    T __length = __nv_norm##F(__count, __values), __scale = 1. / 65536;        \
    return __builtin_isinf(__length)                                           \
               ? __scale / __scaled_norm##F(__count, __values, __scale)        \
               : 1 / __length;                                                 \
  }
__PTX2SPV_NORMS(float, f)
__PTX2SPV_NORMS(double, )
#undef __PTX2SPV_NORMS

#undef __PTX2SPV_ROUTINE

#endif // PTX2SPV_CUDA_DETAIL_LIBDEVICE_H
