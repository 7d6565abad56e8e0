//===- Decimal.h - The exact decimal digits of a double ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_SERVICES_DECIMAL_H
#define PTX2SPV_LIB_DEVICELIB_SERVICES_DECIMAL_H

#include <stdint.h>

namespace ptx2spv::device {

/// A number that is not negative. A digit is named by its power of ten.
class Decimal {
public:
  /// \p Mantissa * 2^\p Exponent. A half is five tenths, so the digits are
  /// those of an integer in both directions.
  Decimal(uint64_t Mantissa, int32_t Exponent) {
    for (; Mantissa; Mantissa /= 10)
      Digits[Count++] = Mantissa % 10;
    Lowest = Exponent < 0 ? Exponent : 0;
    uint32_t Factor = 1;
    for (int32_t Left = Exponent < 0 ? -Exponent : Exponent; Left;) {
      Factor *= Exponent < 0 ? 5 : 2;
      if (--Left % 12 == 0) {
        multiply(Factor);
        Factor = 1;
      }
    }
  }

  uint32_t digit(int32_t Power) const {
    int32_t Index = Power - Lowest;
    return Index >= 0 && Index < Count ? Digits[Index] : 0;
  }
  /// The power of the leading digit; 0 for zero.
  int32_t magnitude() const { return Count ? Lowest + Count - 1 : 0; }

  /// Rounds to a multiple of 10^\p Power, with ties to even.
  void round(int32_t Power) {
    int32_t Kept = Power - Lowest;
    if (Kept <= 0)
      return;
    bool Sticky = digit(Power) & 1;
    for (int32_t I = 0; I < Kept - 1 && I < Count; ++I)
      Sticky |= Digits[I] != 0;
    if (digit(Power - 1) + Sticky <= 5)
      return;
    for (; Kept < Count && Digits[Kept] == 9; ++Kept)
      Digits[Kept] = 0;
    if (Kept == Count)
      Digits[Count++] = 0;
    ++Digits[Kept];
  }

private:
  void multiply(uint32_t Factor) {
    uint32_t Carry = 0;
    for (int32_t I = 0; I != Count; ++I) {
      Carry += Digits[I] * Factor;
      Digits[I] = Carry % 10;
      Carry /= 10;
    }
    for (; Carry; Carry /= 10)
      Digits[Count++] = Carry % 10;
  }

  /// 2^53 * 5^1074 has 767 digits, and rounding may add one.
  uint8_t Digits[768];
  int32_t Count = 0;
  int32_t Lowest;
};

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_SERVICES_DECIMAL_H
