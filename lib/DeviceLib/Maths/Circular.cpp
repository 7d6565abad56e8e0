//===- Circular.cpp - Sines, cosines and tangents -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Elementary.h"

using namespace ptx2spv::device;

template <typename T> static T withPositiveZero(T X) { return X == 0 ? 0 : X; }

template <typename T> static T sinpiOf(T X) {
  T Result =
      negateIf(signBit(X), withPositiveZero(halfTurns(X).sine().rounded()));
  Result =
      choose(abs(X) < Negligible<T>, timesNumber(Constants<T>::Pi, X), Result);
  return choose(isFinite(X), Result, NaN<T>);
}

template <typename T> static T cospiOf(T X) {
  return choose(isFinite(X), withPositiveZero(halfTurns(X).cosine().rounded()),
                NaN<T>);
}

UNARY_MATHS(sinpi)
UNARY_MATHS(cospi)

/// A table would be a variable of the module, so each word is tried.
template <int Word = 0> static uint64_t wordOfTwoOverPi(int Index) {
  constexpr uint64_t Bits = TwoOverPi[Word];
  if constexpr (Word + 1 == sizeof(TwoOverPi) / sizeof(*TwoOverPi))
    return Bits;
  else
    return choose(Index == Word, Bits, wordOfTwoOverPi<Word + 1>(Index));
}

static uint64_t bitsOfTwoOverPi(int Start) {
  int Shift = Start & 63;
  return wordOfTwoOverPi(Start >> 6) << Shift |
         wordOfTwoOverPi((Start >> 6) + 1) >> 1 >> (63 - Shift);
}

/// Payne and Hanek's method: of `2 / pi`, the earlier bits would give only
/// whole turns, and the later ones too little to matter.
[[gnu::noinline]] static Angle<double> reduceLarge(double X) {
  __uint128_t Digits = (bitsOf(X) & UINT64_MAX >> 12) | uint64_t(1) << 52;
  int Start = int(bitsOf(X) >> 52) - 1075 + 62;
  // The fraction of a turn, in 128 bits.
  __uint128_t Turns = (Digits * bitsOfTwoOverPi(Start) << 64) +
                      Digits * bitsOfTwoOverPi(Start + 64) +
                      (Digits * bitsOfTwoOverPi(Start + 128) >> 64);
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
  if (!(X < 0x1p30))
    return reduceLarge(X);
  double Quarters = nearestInteger(X * (1 / HalfPi[0]));
  return {fma(-Quarters, HalfPi[0], X) - Pair(HalfPi[1], HalfPi[2]) * Quarters,
          int(Quarters)};
}

static double ifFinite(double X, Pair<double> Result) {
  return choose(isFinite(X), Result.rounded(), X - X);
}

DEVICE_FUNCTION(double, maths_sin_f64)(double X) {
  return negateIf(signBit(X), ifFinite(X, reduce(X).sine()));
}

DEVICE_FUNCTION(double, maths_cos_f64)(double X) {
  return ifFinite(X, reduce(X).cosine());
}

DEVICE_FUNCTION(double, maths_tan_f64)(double X) {
  Angle<double> A = reduce(X);
  return negateIf(signBit(X), ifFinite(X, A.sine() / A.cosine()));
}
