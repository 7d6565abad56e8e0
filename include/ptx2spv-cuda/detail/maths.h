//===- maths.h - The rest of CUDA's maths functions -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_MATHS_H
#define PTX2SPV_CUDA_DETAIL_MATHS_H

#include "c_library.h"

// Clang declares these overloads, and leaves them to the toolkit to define.
#define __PTX2SPV_UNARY(Result, Name)                                          \
  __PTX2SPV_DEVICE Result Name(float __x) { return Name##f(__x); }
#define __PTX2SPV_BINARY(Name, Second)                                         \
  __PTX2SPV_DEVICE float Name(float __x, Second __y) {                         \
    return Name##f(__x, __y);                                                  \
  }
// clang-format off
__PTX2SPV_UNARY(float, acosh) __PTX2SPV_UNARY(float, asinh)
__PTX2SPV_UNARY(float, atanh) __PTX2SPV_UNARY(float, cbrt)
__PTX2SPV_UNARY(float, erf) __PTX2SPV_UNARY(float, erfc)
__PTX2SPV_UNARY(float, erfcinv) __PTX2SPV_UNARY(float, erfinv)
__PTX2SPV_UNARY(float, exp10) __PTX2SPV_UNARY(float, exp2)
__PTX2SPV_UNARY(float, expm1) __PTX2SPV_UNARY(float, lgamma)
__PTX2SPV_UNARY(float, log1p) __PTX2SPV_UNARY(float, log2)
__PTX2SPV_UNARY(float, logb) __PTX2SPV_UNARY(float, nearbyint)
__PTX2SPV_UNARY(float, normcdf) __PTX2SPV_UNARY(float, normcdfinv)
__PTX2SPV_UNARY(float, rcbrt) __PTX2SPV_UNARY(float, rint)
__PTX2SPV_UNARY(float, round) __PTX2SPV_UNARY(float, rsqrt)
__PTX2SPV_UNARY(float, sinpi) __PTX2SPV_UNARY(float, cospi)
__PTX2SPV_UNARY(float, tgamma) __PTX2SPV_UNARY(float, trunc)
__PTX2SPV_UNARY(float, erfcx) __PTX2SPV_UNARY(int, ilogb)
__PTX2SPV_UNARY(long, lrint) __PTX2SPV_UNARY(long long, llrint)
__PTX2SPV_UNARY(long, lround) __PTX2SPV_UNARY(long long, llround)
__PTX2SPV_BINARY(copysign, float) __PTX2SPV_BINARY(fdim, float)
__PTX2SPV_BINARY(fmax, float) __PTX2SPV_BINARY(fmin, float)
__PTX2SPV_BINARY(hypot, float) __PTX2SPV_BINARY(nextafter, float)
__PTX2SPV_BINARY(remainder, float)
__PTX2SPV_BINARY(scalbn, int) __PTX2SPV_BINARY(scalbln, long)
// clang-format on
#undef __PTX2SPV_UNARY
#undef __PTX2SPV_BINARY

                                                        __PTX2SPV_DEVICE
    float fma(float __x, float __y, float __z) {
  return fmaf(__x, __y, __z);
}
__PTX2SPV_DEVICE float remquo(float __x, float __y, int *__quotient) {
  return remquof(__x, __y, __quotient);
}
__PTX2SPV_DEVICE void sincos(float __x, float *__sine, float *__cosine) {
  sincosf(__x, __sine, __cosine);
}
__PTX2SPV_DEVICE void sincospi(float __x, float *__sine, float *__cosine) {
  sincospif(__x, __sine, __cosine);
}
__PTX2SPV_DEVICE double nan(const char *) { return __builtin_nan(""); }
__PTX2SPV_DEVICE float nanf(const char *) { return __builtin_nanf(""); }

// For the host. As templates, they give way to a C library that has them.
#define __PTX2SPV_HOST(Name, Formula)                                          \
  template <class = void> double Name(double __x) { return Formula; }          \
  template <class = void> float Name##f(float __x) {                           \
    return Name<>(double(__x));                                                \
  }
__PTX2SPV_HOST(rsqrt, 1 / sqrt(__x))
__PTX2SPV_HOST(rcbrt, 1 / cbrt(__x))
__PTX2SPV_HOST(normcdf, erfcl(-__x / sqrtl(2)) / 2)
#undef __PTX2SPV_HOST

// Clang has these two for the device.
static inline int min(int __a, int __b) { return __a < __b ? __a : __b; }
static inline int max(int __a, int __b) { return __a > __b ? __a : __b; }

#define __PTX2SPV_INTEGERS(T, A, B)                                            \
  __PTX2SPV_BOTH T min(A __a, B __b) { return (T)__a < (T)__b ? __a : __b; }   \
  __PTX2SPV_BOTH T max(A __a, B __b) { return (T)__a > (T)__b ? __a : __b; }
#define __PTX2SPV_UNSIGNED(T)                                                  \
  __PTX2SPV_INTEGERS(unsigned T, unsigned T, unsigned T)                       \
  __PTX2SPV_INTEGERS(unsigned T, unsigned T, T)                                \
  __PTX2SPV_INTEGERS(unsigned T, T, unsigned T)
__PTX2SPV_INTEGERS(long, long, long)
__PTX2SPV_INTEGERS(long long, long long, long long)
__PTX2SPV_UNSIGNED(int)
__PTX2SPV_UNSIGNED(long)
__PTX2SPV_UNSIGNED(long long)
#undef __PTX2SPV_UNSIGNED
#undef __PTX2SPV_INTEGERS

#define __PTX2SPV_REALS(T, A, B)                                               \
  __PTX2SPV_BOTH T min(A __a, B __b) { return std::fmin(T(__a), T(__b)); }     \
  __PTX2SPV_BOTH T max(A __a, B __b) { return std::fmax(T(__a), T(__b)); }
__PTX2SPV_REALS(float, float, float)
__PTX2SPV_REALS(double, double, double)
__PTX2SPV_REALS(double, double, float)
__PTX2SPV_REALS(double, float, double)
#undef __PTX2SPV_REALS

// What products and quotients of _Complex numbers call.
#include <__clang_cuda_complex_builtins.h>

#endif // PTX2SPV_CUDA_DETAIL_MATHS_H
