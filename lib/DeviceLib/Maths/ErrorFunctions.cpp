//===- ErrorFunctions.cpp - erf, its relatives and inverses ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Away from zero, all of them come from erfcx(x) = exp(x^2) erfc(x), which
// varies slowly enough for one polynomial to cover every positive x.
//
//===----------------------------------------------------------------------===//

#include "Elementary.h"

using namespace ptx2spv::device;

/// \p X is from 0 to `1 / Negligible`.
template <typename T> static Pair<T> positiveErfcx(Pair<T> X) {
  return evaluate<Constants<T>::Erfcx>((X - T(3)) / (X + T(3))) /
         (X * T(2) + T(1));
}

/// Far enough out that each function here has reached its limit.
template <typename T> static T clampedSize(T X) {
  return choose(abs(X) < 40, abs(X), T(40));
}

/// `erfc(X) * 2^Twos`, for a small \p X from 0 up.
template <typename T> static T tail(Pair<T> X, int Twos = 0) {
  Scaled<T> Bell = exponential(-(X * X));
  return Scaled<T>{Bell.Value * positiveErfcx(X), Bell.Exponent + Twos}
      .rounded();
}

template <typename T> static T erfOf(T X) {
  T Near = timesNumber(evaluate<Constants<T>::Erf>(Pair<T>::product(X, X)), X);
  T Far = copySign(1 - tail<T>(clampedSize(X)), X);
  return choose(isNaN(X), X, choose(abs(X) < 1, Near, Far));
}

template <typename T> static T erfcOf(T X) {
  T Tail = tail<T>(clampedSize(X));
  return choose(isNaN(X), X, choose(signBit(X), 2 - Tail, Tail));
}

template <typename T> static T normcdfOf(T X) {
  T Tail = tail(Constants<T>::RootTwo * (clampedSize(X) * T(0.5)), -1);
  return choose(isNaN(X), X, choose(signBit(X), Tail, 1 - Tail));
}

template <typename T> static T erfcxOf(T X) {
  T Size = choose(X < 0, clampedSize(X), X);
  Pair<T> Positive = positiveErfcx<T>(Size);
  Scaled<T> Growth = exponential(Pair<T>::product(Size, Size));
  Scaled<T> Negative = {
      Growth.Value - Positive * powerOfTwo<T>(max(-1 - Growth.Exponent, -64)),
      Growth.Exponent + 1};
  auto [Value, Twos] = decompose(X);
  Scaled<T> Far = {Constants<T>::InverseRootPi / Value, -Twos};
  T Result = choose(X < 0, Negative.rounded(), Positive.rounded());
  Result = choose(X > 1 / Negligible<T>, Far.rounded(), Result);
  return choose(X == Infinity<T>, T(0), Result);
}

/// `erfinv(P) / P`, for a magnitude up to a half.
template <typename T> static Pair<T> centralRatio(T P) {
  return evaluate<Constants<T>::Erfinv>(Pair<T>::product(P, P));
}

/// `erfcinv(Q)`, for \p Q up to a half: an estimate, and a step of Halley's
/// method on `log(erfc(y))`, which cannot underflow.
template <typename T> static Pair<T> invertTail(Scaled<T> Q) {
  Pair<T> Log = logarithm(Q);
  T Root = squareRoot(-Log.Hi);
  T Y = Root * evaluate<Constants<T>::Erfcinv>(Pair<T>(1 / squareRoot(Root)));
  Pair<T> Erfcx = positiveErfcx<T>(Y);
  T Slope = 2 * Constants<T>::InverseRootPi.Hi / Erfcx.Hi;
  T Step = (logarithm(Erfcx) - (Pair<T>::product(Y, Y) + Log)).Hi / Slope;
  return Pair<T>::sumOfOrdered(Y, Step / (1 + Step * (Slope * T(0.5) - Y)));
}

template <typename T> static T erfinvOf(T P) {
  T Size = choose(abs(P) < 1, invertTail<T>({1 - abs(P), 0}).rounded(),
                  choose(abs(P) == 1, Infinity<T>, NaN<T>));
  return choose(abs(P) <= T(0.5), timesNumber(centralRatio(P), P),
                copySign(Size, P));
}

/// `erfcinv(X * 2^Twos) * Factor`, where \p Twos is 0 or 1.
template <typename T> static T scaledErfcinv(T X, int Twos, Pair<T> Factor) {
  T Q = X * powerOfTwo<T>(Twos);
  Scaled<T> Tail = decompose(choose(Q > 1, 2 - Q, X));
  Tail.Exponent += choose(Q > 1, 0, Twos);
  Pair<T> Inverse = choose(abs(1 - Q) < T(0.5), centralRatio(1 - Q) * (1 - Q),
                           negateIf(Q > 1, invertTail(Tail)));
  T Result = choose(Q < 2, (Inverse * Factor).rounded(),
                    choose(Q == 2, -Infinity<T>, NaN<T>));
  return choose(isZero(X), Infinity<T>, choose(signBit(X), NaN<T>, Result));
}

template <typename T> static T erfcinvOf(T Q) {
  return scaledErfcinv<T>(Q, 0, 1);
}

template <typename T> static T normcdfinvOf(T P) {
  return choose(P == T(0.5), T(0), -scaledErfcinv(P, 1, Constants<T>::RootTwo));
}

UNARY_MATHS(erf)
UNARY_MATHS(erfc)
UNARY_MATHS(erfcx)
UNARY_MATHS(normcdf)
UNARY_MATHS(erfinv)
UNARY_MATHS(erfcinv)
UNARY_MATHS(normcdfinv)
