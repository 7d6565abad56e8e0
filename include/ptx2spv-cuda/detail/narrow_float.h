//===- narrow_float.h - Rounding to 16-bit floats ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Conversions in integer arithmetic, which serve the host, and the device
// where it has no instruction for one.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_NARROW_FLOAT_H
#define PTX2SPV_CUDA_DETAIL_NARROW_FLOAT_H

#pragma GCC system_header

#include "../cuda_runtime.h"
#include <limits>
#include <math.h>

namespace __ptx2spv {
enum class __rounding { _rn, _rz, _rd, _ru };

/// The format with \p _Fraction bits after the point, of 16 in all.
template <int _Fraction> struct __narrow {
  static constexpr int __bias = (1 << (14 - _Fraction)) - 1;
  static constexpr unsigned __infinity = 0x7fff >> _Fraction << _Fraction;
  static constexpr unsigned short __nan = 0x7fff;

  /// Rounds \p __digits times 2 to the \p __scale.
  __PTX2SPV_BOTH unsigned short __round(bool __negative,
                                        unsigned long long __digits,
                                        int __scale, __rounding __mode) {
    unsigned __sign = __negative << 15;
    if (!__digits)
      return __sign;
    int __zeros = __builtin_clzll(__digits);
    __digits <<= __zeros;
    int __exponent = __scale + 63 - __zeros + __bias;
    int __dropped = 63 - _Fraction + (__exponent < 1 ? 1 - __exponent : 0);

    // What is dropped, as a fraction of the last place.
    unsigned long long __rest =
        __dropped > 64 ? 1 : __digits << (64 - __dropped);
    unsigned __bits = __dropped < 64 ? __digits >> __dropped : 0;
    if (__exponent > 1)
      __bits += (__exponent - 1) << _Fraction;
    if (__bits >= __infinity) {
      __bits = __infinity - 1;
      __rest = ~0ull;
    }
    if (__mode == __rounding::_rn)
      __bits += __rest > (1ull << 63) - (__bits & 1);
    else if (__mode == (__negative ? __rounding::_rd : __rounding::_ru))
      __bits += __rest != 0;
    return __sign | __bits;
  }

  template <class _Real, class _Bits>
  __PTX2SPV_BOTH unsigned short __from_real(_Real __x, __rounding __mode) {
    constexpr int __places = std::numeric_limits<_Real>::digits - 1;
    constexpr int __top = 2 * std::numeric_limits<_Real>::max_exponent - 1;
    _Bits __bits = __builtin_bit_cast(_Bits, __x), __one = _Bits(1) << __places;
    bool __negative = __bits >> (8 * sizeof(_Bits) - 1);
    int __exponent = __bits >> __places & __top;
    _Bits __digits = __bits & (__one - 1);
    if (__exponent == __top)
      return __digits ? __nan : __negative << 15 | __infinity;
    return __round(__negative, __exponent ? __one | __digits : __digits,
                   (__exponent ? __exponent : 1) - __top / 2 - __places,
                   __mode);
  }

  __PTX2SPV_BOTH unsigned short __from(float __x, __rounding __mode) {
    return __from_real<float, unsigned>(__x, __mode);
  }
  __PTX2SPV_BOTH unsigned short __from(double __x, __rounding __mode) {
    return __from_real<double, unsigned long long>(__x, __mode);
  }
  template <class _Int>
  __PTX2SPV_BOTH unsigned short __from(_Int __x, __rounding __mode) {
    unsigned long long __digits = __x;
    bool __negative = __x < _Int(1) && __x;
    return __round(__negative, __negative ? -__digits : __digits, 0, __mode);
  }

  __PTX2SPV_BOTH float __to_float(unsigned __bits) {
    if (_Fraction == 7)
      return __builtin_bit_cast(float, __bits << 16);
    unsigned __size = __bits & 0x7fff;
    if (__size > __infinity)
      return __builtin_bit_cast(float, 0x7fffffff);
    float __magnitude =
        __size == __infinity ? __builtin_inff()
        : __size >> _Fraction
            ? __builtin_bit_cast(float, (__size << (23 - _Fraction)) +
                                            ((127 - __bias) << 23))
            : __size / float(1 << 24);
    return __bits >> 15 ? -__magnitude : __magnitude;
  }
};

/// As the device's cvt does it, with saturation.
template <class _Int>
__PTX2SPV_BOTH _Int __to_integer(float __x, __rounding __mode) {
  typedef std::numeric_limits<_Int> _Limits;
  if (__x != __x)
    return _Int(sizeof(_Int) == 8 ? 1ull << 63 : 0);
  __x = __mode == __rounding::_rn   ? __builtin_rintf(__x)
        : __mode == __rounding::_rz ? __builtin_truncf(__x)
        : __mode == __rounding::_rd ? __builtin_floorf(__x)
                                    : __builtin_ceilf(__x);
  return __x <= float(_Limits::min())   ? _Limits::min()
         : __x >= float(_Limits::max()) ? _Limits::max()
                                        : _Int(__x);
}

#ifdef __CUDA__
/// PTX has an instruction for this only on some targets.
template <class _Word, class _Value>
__PTX2SPV_DEVICE _Value __add_by_swapping(_Value *__address, _Value __value) {
  _Word __old = *(volatile _Word *)__address, __assumed;
  do {
    __assumed = __old;
    _Value __sum = __builtin_bit_cast(_Value, __old) + __value;
    __old = atomicCAS((_Word *)__address, __assumed,
                      __builtin_bit_cast(_Word, __sum));
  } while (__old != __assumed);
  return __builtin_bit_cast(_Value, __old);
}
#endif
} // namespace __ptx2spv

#endif // PTX2SPV_CUDA_DETAIL_NARROW_FLOAT_H
