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
template <typename T> static T clampedSize(T X) { return min(abs(X), T(40)); }

/// `erfc(X) * 2^Twos`, for a small \p X from 0 up.
template <typename T> static T tail(Pair<T> X, int Twos = 0) {
  Scaled<T> Bell = exponential(-(X * X));
  return Scaled<T>{Bell.Value * positiveErfcx(X), Bell.Exponent + Twos}
      .rounded();
}

template <typename T> static T erfOf(T X) {
  if (abs(X) < 1)
    return timesNumber(evaluate<Constants<T>::Erf>(Pair<T>::product(X, X)), X);
  return isNaN(X) ? X : copySign(1 - tail<T>(clampedSize(X)), X);
}

template <typename T> static T erfcOf(T X) {
  if (isNaN(X))
    return X;
  T Tail = tail<T>(clampedSize(X));
  return signBit(X) ? 2 - Tail : Tail;
}

template <typename T> static T normcdfOf(T X) {
  if (isNaN(X))
    return X;
  T Tail = tail(Constants<T>::RootTwo * (clampedSize(X) * T(0.5)), -1);
  return signBit(X) ? Tail : 1 - Tail;
}

template <typename T> static T erfcxOf(T X) {
  if (!isFinite(X))
    return X > 0 ? 0 : abs(X);
  if (X > 1 / Negligible<T>) {
    auto [Value, Twos] = decompose(X);
    return Scaled<T>{Constants<T>::InverseRootPi / Value, -Twos}.rounded();
  }
  T Size = X < 0 ? clampedSize(X) : X;
  Pair<T> Positive = positiveErfcx<T>(Size);
  if (!(X < 0))
    return Positive.rounded();
  auto [Value, Twos] = exponential(Pair<T>::product(Size, Size));
  return Scaled<T>{Value - Positive * powerOfTwo<T>(max(-1 - Twos, -64)),
                   Twos + 1}
      .rounded();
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
  if (abs(P) <= T(0.5))
    return timesNumber(centralRatio(P), P);
  if (!(abs(P) < 1))
    return abs(P) == 1 ? copySign(Infinity<T>, P) : NaN<T>;
  return copySign(invertTail<T>({1 - abs(P), 0}).rounded(), P);
}

/// `erfcinv(X * 2^Twos) * Factor`, where \p Twos is 0 or 1.
template <typename T> static T scaledErfcinv(T X, int Twos, Pair<T> Factor) {
  T Q = X * powerOfTwo<T>(Twos);
  if (isZero(X) || Q == 2)
    return Q == 2 ? -Infinity<T> : Infinity<T>;
  if (signBit(X) || !(Q < 2))
    return NaN<T>;
  if (Q >= T(0.5) && Q <= T(1.5))
    return (centralRatio(1 - Q) * Factor * (1 - Q)).rounded();
  Scaled<T> Tail = decompose(Q > 1 ? 2 - Q : X);
  Tail.Exponent += Q > 1 ? 0 : Twos;
  return negateIf(Q > 1, (invertTail(Tail) * Factor).rounded());
}

template <typename T> static T erfcinvOf(T Q) {
  return scaledErfcinv<T>(Q, 0, 1);
}

template <typename T> static T normcdfinvOf(T P) {
  return P == T(0.5) ? 0 : -scaledErfcinv(P, 1, Constants<T>::RootTwo);
}

UNARY_MATHS(erf)
UNARY_MATHS(erfc)
UNARY_MATHS(erfcx)
UNARY_MATHS(normcdf)
UNARY_MATHS(erfinv)
UNARY_MATHS(erfcinv)
UNARY_MATHS(normcdfinv)
