//===- TensorCores.h - Sums as tensor cores make them -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The three steps for one block of terms; Matrix/TensorCores.cpp has the rules.
// All are in integers, so a device's treatment of subnormals does not matter.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_TENSORCORES_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_TENSORCORES_H

#include "Formats.h"

namespace ptx2spv::device::tensor {

// In place of a block's exponent, once it has a term that is not finite.
inline constexpr int32_t NotFinite = 1 << 16;
inline constexpr int32_t PlusInfinity = NotFinite | 1;
inline constexpr int32_t MinusInfinity = NotFinite | 2;
inline constexpr int32_t NotANumber = PlusInfinity | MinusInfinity;

inline constexpr int Precision = Traits<float>::Precision;
inline constexpr int Bias = Traits<float>::Bias;

/// Raises \p Top to the exponent of X * Y. Each factor counts as having at
/// least the exponent that follows it.
inline int32_t alignTerm(int32_t Top, float X, int32_t LeastOfX, float Y,
                         int32_t LeastOfY) {
  Unpacked A = unpack(X), B = unpack(Y);
  bool HasZero = !A.Significand || !B.Significand;
  if (isNaN(X) || isNaN(Y))
    return NotANumber;
  if (!isFinite(X) || !isFinite(Y))
    return max(Top, NotFinite) | (HasZero                    ? NotANumber
                                  : signBit(X) == signBit(Y) ? PlusInfinity
                                                             : MinusInfinity);
  if (HasZero)
    return Top;
  return max(Top, max(A.Exponent - Bias, LeastOfX) +
                      max(B.Exponent - Bias, LeastOfY));
}

/// Adds X * Y to \p Sum, in whole units of two to the \p Unit.
inline int64_t addTerm(int64_t Sum, float X, float Y, int32_t Unit) {
  Unpacked A = unpack(X), B = unpack(Y);
  int Last = A.Exponent + B.Exponent - (2 * (Bias + Precision - 1));
  int64_t Term =
      int64_t(A.Significand) * B.Significand >> min(max(Unit - Last, 0), 63);
  return signBit(X) == signBit(Y) ? Sum + Term : Sum - Term;
}

/// \p Sum as a number of \p Digits significant bits, rounded towards zero or,
/// for a further rounding, \p ToOdd.
inline float total(int64_t Sum, int32_t Top, int32_t Unit, int32_t Digits,
                   bool ToOdd) {
  constexpr float Infinity = __builtin_inff();
  if (Top == NotANumber)
    return bitCast<float>(0x7fffffff);
  if (Top > NotFinite)
    return Top == PlusInfinity ? Infinity : -Infinity;
  if (Sum == 0)
    return 0;
  uint64_t Size = Sum < 0 ? -Sum : Sum;
  int Exponent = max(Unit + 63 - __builtin_clzll(Size), 1 - Bias);
  if (Exponent > Bias)
    return Sum < 0 ? -Infinity : Infinity;

  int Dropped = min(Exponent - (Digits - 1) - Unit, 63);
  uint32_t Kept = Dropped < 0 ? Size << -Dropped : Size >> Dropped;
  if (ToOdd && Dropped > 0)
    Kept |= uint64_t(Kept) << Dropped != Size;
  uint32_t Bits = ((Exponent + Bias - 1) << (Precision - 1)) +
                  (Kept << (Precision - Digits));
  return bitCast<float>(Bits | uint32_t(Sum < 0 && Bits) << 31);
}

/// \p Sum times two scale factors, which are ue4m3 or else ue8m0.
inline float scale(float Sum, uint32_t A, uint32_t B, bool AreE4M3) {
  if (AreE4M3)
    return Sum * (E4M3::decode(A & 0x7f) * E4M3::decode(B & 0x7f));
  if (A == 0xff || B == 0xff)
    return fromBits(0x7fffffff);
  // Either factor alone may overflow where both do not.
  int Exponent = max(int(A + B) - (2 * Bias), 2 - (2 * Bias));
  return Sum * powerOfTwo<float>(Exponent / 2) *
         powerOfTwo<float>(Exponent - (Exponent / 2));
}

} // namespace ptx2spv::device::tensor

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_TENSORCORES_H
