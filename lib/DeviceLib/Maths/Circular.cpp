//===- Circular.cpp - Sines, cosines and tangents -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Elementary.h"

using namespace ptx2spv::device;

template <typename T> static T withPositiveZero(T X) { return X == 0 ? 0 : X; }

template <typename T> static T sinpiOf(T X) {
  if (abs(X) < Negligible<T>)
    return timesNumber(Constants<T>::Pi, X);
  if (!isFinite(X))
    return NaN<T>;
  return negateIf(signBit(X), withPositiveZero(halfTurns(X).sine().rounded()));
}

template <typename T> static T cospiOf(T X) {
  return isFinite(X) ? withPositiveZero(halfTurns(X).cosine().rounded())
                     : NaN<T>;
}

UNARY_MATHS(sinpi)
UNARY_MATHS(cospi)

/// The 64 bits of TwoOverPi from \p Start on. A table would be a variable of
/// the module, so each word is tried.
template <int Word = 0> static uint64_t bitsOfTwoOverPi(int Start) {
  if constexpr (Word + 1 == sizeof(TwoOverPi) / sizeof(*TwoOverPi)) {
    return 0;
  } else {
    constexpr uint64_t First = TwoOverPi[Word], Second = TwoOverPi[Word + 1];
    int Shift = Start & 63;
    return Start >> 6 == Word ? First << Shift | Second >> 1 >> (63 - Shift)
                              : bitsOfTwoOverPi<Word + 1>(Start);
  }
}

/// Payne and Hanek's method: of `2 / pi`, the earlier bits would give only
/// whole turns, and the later ones too little to matter.
[[gnu::noinline]] static Angle<double> reduceLarge(double X) {
  uint64_t Digits = (bitsOf(X) & UINT64_MAX >> 12) | uint64_t(1) << 52;
  int Start = int(bitsOf(X) >> 52) - 1075 + 62;
  // From the last word to the first. What stays are the top 128 bits of 192.
  __uint128_t Turns = 0;
  for (int Word = 2; Word >= 0; --Word) {
    __uint128_t Product =
        __uint128_t(Digits) * bitsOfTwoOverPi(Start + 64 * Word);
    Turns += Word == 2 ? Product >> 64 : Word == 1 ? Product : Product << 64;
  }
  auto Fraction = __int128_t(Turns << 2);
  auto Piece = [&](int From) {
    return double(int64_t(Fraction >> From) & ((int64_t(1) << 43) - 1));
  };
  Pair<double> Rest =
      Pair<double>::sum(double(int64_t(Fraction >> 86)) * 0x1p-42,
                        Piece(43) * 0x1p-85) +
      Piece(0) * 0x1p-128;
  return {Rest * Pair(HalfPi[0], HalfPi[1]),
          int(Turns >> 126) + (Fraction < 0)};
}

/// The angle `|X|`, for a finite \p X.
static Angle<double> reduce(double X) {
  X = abs(X);
  if (X >= 0x1p30)
    return reduceLarge(X);
  double Quarters = nearestInteger(X * (1 / HalfPi[0]));
  return {fma(-Quarters, HalfPi[0], X) - Pair(HalfPi[1], HalfPi[2]) * Quarters,
          int(Quarters)};
}

DEVICE_FUNCTION(double, maths_sin_f64)(double X) {
  return isFinite(X) ? negateIf(signBit(X), reduce(X).sine().rounded()) : X - X;
}

DEVICE_FUNCTION(double, maths_cos_f64)(double X) {
  return isFinite(X) ? reduce(X).cosine().rounded() : X - X;
}

DEVICE_FUNCTION(double, maths_tan_f64)(double X) {
  if (!isFinite(X))
    return X - X;
  Angle<double> A = reduce(X);
  return negateIf(signBit(X), (A.sine() / A.cosine()).rounded());
}
