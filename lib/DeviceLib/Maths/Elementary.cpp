//===- Elementary.cpp - Logarithms, roots and norms -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Elementary.h"

using namespace ptx2spv::device;

template <typename T> static T log1pOf(T X) {
  T Result = logarithm(Pair<T>::sum(1, X)).rounded();
  Result = choose(abs(X) < Negligible<T>, X, Result);
  Result = choose(isFinite(X), Result, X);
  return choose(X > -1, Result, choose(X == -1, -Infinity<T>, NaN<T>));
}

template <typename T> static T rcbrtOf(T X) {
  T Result = exponential(logarithm(decompose(X)) / T(-3)).rounded();
  Result = choose(isZero(X), Infinity<T>, choose(isFinite(X), Result, T(0)));
  return choose(isNaN(X), X, negateIf(signBit(X), Result));
}

UNARY_MATHS(log1p)
UNARY_MATHS(rcbrt)

DEVICE_FUNCTION(double, maths_cosh_f64)(double X) {
  auto [Value, Twos] = exponential<double>(abs(X));
  Pair<double> Other = powerOfTwo<double>(max(-2 * Twos, -128)) / Value;
  return choose(isNaN(X), X, Scaled<double>{Value + Other, Twos - 1}.rounded());
}

DEVICE_FUNCTION(float, maths_tanh_f32)(float X) {
  // From 10 on, the result rounds to 1.
  auto [Value, Twos] =
      exponential<float>(2 * choose(abs(X) < 10, abs(X), 10.F));
  Pair<float> One = powerOfTwo<float>(-Twos);
  float Result = ((Value - One) / (Value + One)).rounded();
  // That difference cancels near 0, where Taylor's series is short.
  float Square = X * X;
  float Series = fma(Square, 62.F / 2835, -17.F / 315);
  Series = fma(Square, fma(Square, Series, 2.F / 15), -1.F / 3);
  Result = choose(abs(X) < 0.25F, fma(abs(X) * Square, Series, abs(X)), Result);
  Result = choose(abs(X) < Negligible<float>, X, negateIf(signBit(X), Result));
  return choose(isNaN(X), X, Result);
}

/// `(X / 2^Twos)^2`, or zero if that vanishes beside 1.
template <typename T> static Pair<T> scaledSquare(T X, int Twos) {
  auto [Value, Own] = decompose(X);
  T Part = choose(Own - Twos < -Traits<T>::Precision, T(0),
                  Value.Hi * powerOfTwo<T>(Own - Twos));
  Part = choose(isZero(X), T(0), Part);
  return Pair<T>::product(Part, Part);
}

template <bool Inverts, typename T, typename... Ts>
static T normOf(T First, Ts... Rest) {
  auto Most = magnitudeBits(First);
  ((Most = max(Most, magnitudeBits(Rest))), ...);
  T Largest = bitCast<T>(Most);
  int Twos = decompose(Largest).Exponent;
  Pair<T> Sum = (scaledSquare(First, Twos) + ... + scaledSquare(Rest, Twos));
  T Estimate = squareRoot(Sum.Hi);
  Pair<T> Root = Pair<T>::sumOfOrdered(
      Estimate, (fma(-Estimate, Estimate, Sum.Hi) + Sum.Lo) / (2 * Estimate));
  T Result = (Inverts ? Scaled<T>{T(1) / Root, -Twos} : Scaled<T>{Root, Twos})
                 .rounded();
  Result = choose(isZero(Largest), Inverts ? Infinity<T> : 0, Result);
  Result = choose(isNaN(Largest), Largest, Result);
  // An infinity outweighs even a NaN.
  int Infinities =
      ((abs(First) == Infinity<T>)+... + (abs(Rest) == Infinity<T>));
  return choose(Infinities, Inverts ? 0 : Infinity<T>, Result);
}

#define NORMS(T, Type)                                                         \
  DEVICE_FUNCTION(T, maths_rhypot_##Type)(T A, T B) {                          \
    return normOf<true>(A, B);                                                 \
  }                                                                            \
  DEVICE_FUNCTION(T, maths_norm3d_##Type)(T A, T B, T C) {                     \
    return normOf<false>(A, B, C);                                             \
  }                                                                            \
  DEVICE_FUNCTION(T, maths_rnorm3d_##Type)(T A, T B, T C) {                    \
    return normOf<true>(A, B, C);                                              \
  }                                                                            \
  DEVICE_FUNCTION(T, maths_norm4d_##Type)(T A, T B, T C, T D) {                \
    return normOf<false>(A, B, C, D);                                          \
  }                                                                            \
  DEVICE_FUNCTION(T, maths_rnorm4d_##Type)(T A, T B, T C, T D) {               \
    return normOf<true>(A, B, C, D);                                           \
  }

NORMS(float, f32)
NORMS(double, f64)
