//===- special_functions.h - Maths that OpenCL lacks ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These parts of libdevice are built from the functions that the translator
// has. The float versions use no double.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_SPECIAL_FUNCTIONS_H
#define PTX2SPV_CUDA_DETAIL_SPECIAL_FUNCTIONS_H

#include "maths.h"

namespace __ptx2spv {
template <class _Tp>
__PTX2SPV_DEVICE _Tp __norm(int __count, const _Tp *__values, _Tp __scale) {
  _Tp __length = 0;
  for (int __i = 0; __i < __count; ++__i)
    __length = hypot(__length, __values[__i] * __scale);
  return __length;
}

template <class _Tp>
__PTX2SPV_DEVICE _Tp __reciprocal_norm(int __count, const _Tp *__values) {
  // A length that overflows still has a reciprocal.
  _Tp __length = __norm<_Tp>(__count, __values, 1), __scale = 1. / 65536;
  return isinf(__length) ? __scale / __norm(__count, __values, __scale)
                         : 1 / __length;
}

template <class _Tp> __PTX2SPV_DEVICE _Tp __normal_cdf(_Tp __x) {
  // The square root of a half, as a sum.
  constexpr _Tp __high = M_SQRT1_2;
  constexpr _Tp __low = (M_SQRT1_2 - __high) - 4.833646656726457e-17;
  _Tp __t = fma(-__x, __high, _Tp(0));
  _Tp __result = erfc(__t) / 2;
  if (!(__t > 1 && __t < 30))
    return __result;
  // In the tail, erfc magnifies the rounding of its argument.
  _Tp __lost = fma(-__x, __high, -__t) - __x * __low;
  return __result * (1 - 2 * __t * __lost);
}

/// For a magnitude up to a half, by Newton's method.
template <class _Tp> __PTX2SPV_DEVICE _Tp __invert_erf(_Tp __p) {
  constexpr _Tp __slope = 1 / M_2_SQRTPI;
  _Tp __y = __p * __slope;
  for (int __i = 0; __i != 5; ++__i)
    __y -= (erf(__y) - __p) * __slope * exp(__y * __y);
  return copysign(__y, __p);
}

/// For an argument up to a half, by Newton's method on the logarithm.
template <class _Tp> __PTX2SPV_DEVICE _Tp __invert_erfc(_Tp __q) {
  constexpr _Tp __slope = 1 / M_2_SQRTPI;
  // Below this erfc would underflow, and its asymptotic series is exact enough.
  constexpr _Tp __tiny = std::numeric_limits<_Tp>::min() * (1 << 30);
  _Tp __depth = -log(__q);
  if (isinf(__depth))
    return __depth;
  _Tp __y = sqrt(__depth - log(_Tp(M_PI) * __depth) / 2);
  for (int __i = 0; __i != 5; ++__i) {
    if (__q < __tiny) {
      _Tp __u = 1 / (2 * __y * __y), __series = 1;
      for (int __odd = 11; __odd > 0; __odd -= 2)
        __series = 1 - __odd * __u * __series;
      __y = sqrt(__depth + log(__series / (2 * __slope * __y)));
    } else {
      _Tp __tail = erfc(__y);
      __y += log(__tail / __q) * __tail * __slope * exp(__y * __y);
    }
  }
  return __y;
}

/// The number whose erf is \p __p, where \p __q is 1 - |p|. Only the smaller of
/// the two need be exact.
template <class _Tp> __PTX2SPV_DEVICE _Tp __invert(_Tp __p, _Tp __q) {
  return __q >= _Tp(0.5) ? __invert_erf(__p)
                         : copysign(__invert_erfc(__q), __p);
}
} // namespace __ptx2spv

#define __PTX2SPV_ROUTINE(T, Name, Parameters, ...)                            \
  extern "C" __device__ inline T __nv_##Name Parameters {                      \
    using namespace __ptx2spv;                                                 \
    return __VA_ARGS__;                                                        \
  }
#define __PTX2SPV_NORM(T, Name, Function, Parameters, ...)                     \
  extern "C" __device__ inline T __nv_##Name Parameters {                      \
    const T __values[] = {__VA_ARGS__};                                        \
    return Function(sizeof(__values) / sizeof(T), __values);                   \
  }

#define __PTX2SPV_DEFINE(T, F)                                                 \
  __PTX2SPV_ROUTINE(T, normcdf##F, (T __x), __normal_cdf(__x))                 \
  __PTX2SPV_ROUTINE(T, erfinv##F, (T __p), __invert(__p, 1 - fabs(__p)))       \
  __PTX2SPV_ROUTINE(T, erfcinv##F, (T __q),                                    \
                    __invert(1 - __q, __q > 1 ? 2 - __q : __q))                \
  __PTX2SPV_ROUTINE(T, normcdfinv##F, (T __p),                                 \
                    0 - T(M_SQRT2) * erfcinv##F(2 * __p))                      \
  __PTX2SPV_ROUTINE(T, norm##F, (int __count, const T *__values),              \
                    __norm<T>(__count, __values, 1))                           \
  __PTX2SPV_ROUTINE(T, rnorm##F, (int __count, const T *__values),             \
                    __reciprocal_norm(__count, __values))                      \
  __PTX2SPV_NORM(T, rhypot##F, rnorm##F, (T __x, T __y), __x, __y)             \
  __PTX2SPV_NORM(T, norm3d##F, norm##F, (T __x, T __y, T __z), __x, __y, __z)  \
  __PTX2SPV_NORM(T, rnorm3d##F, rnorm##F, (T __x, T __y, T __z), __x, __y,     \
                 __z)                                                          \
  __PTX2SPV_NORM(T, norm4d##F, norm##F, (T __x, T __y, T __z, T __w), __x,     \
                 __y, __z, __w)                                                \
  __PTX2SPV_NORM(T, rnorm4d##F, rnorm##F, (T __x, T __y, T __z, T __w), __x,   \
                 __y, __z, __w)
__PTX2SPV_DEFINE(float, f)
__PTX2SPV_DEFINE(double, )

#undef __PTX2SPV_DEFINE
#undef __PTX2SPV_NORM
#undef __PTX2SPV_ROUTINE

#endif // PTX2SPV_CUDA_DETAIL_SPECIAL_FUNCTIONS_H
