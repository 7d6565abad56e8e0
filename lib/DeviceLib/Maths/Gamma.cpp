//===- Gamma.cpp - The gamma function and its logarithm -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Elementary.h"

using namespace ptx2spv::device;

/// From here on, only the first terms of Stirling's formula matter.
template <typename T> constexpr T Huge = 64 / Negligible<T>;

/// \p X is from Negligible to Huge.
template <typename T> static Pair<T> logGammaOfPositive(T X) {
  using C = Constants<T>;
  // Below 2.5, the recurrence leads to a neighbour of 2.
  Pair<T> Log = logarithm(X < T(0.5)                  ? Pair<T>::sum(1, X) * X
                          : X < T(1.5) || X >= T(2.5) ? Pair<T>(X)
                                                      : Pair<T>(1));
  if (X < T(2.5)) {
    T Offset = X - (X < T(0.5) ? 0 : X < T(1.5) ? 1 : 2);
    return evaluate<C::Lgamma>(Pair<T>(Offset)) * Offset - Log;
  }
  Pair<T> Inverse = T(1) / Pair<T>(X);
  return Pair<T>::sum(X, -0.5) * Log - X + C::LogRootTwoPi +
         Inverse * evaluate<C::Stirling>(Inverse * Inverse);
}

namespace {
/// The gamma function of a number that is not zero, and at most Huge.
template <typename T> struct Gamma {
  [[gnu::always_inline]] explicit Gamma(T X) : IsNegative(signBit(X)) {
    if (abs(X) < Negligible<T>) {
      Log = -logarithm(decompose(X));
      return;
    }
    Log = logGammaOfPositive(abs(X));
    if (X > 0)
      return;
    // Euler's reflection formula.
    Pair<T> Product = halfTurns(X).sine() * X;
    IsPole = Product.Hi == 0;
    IsNegative = Product.Hi < 0;
    Log =
        Constants<T>::LogPi - logarithm(IsNegative ? -Product : Product) - Log;
  }

  /// Of the magnitude.
  Pair<T> Log = 0;
  bool IsNegative, IsPole = false;
};
} // namespace

template <typename T> static T lgammaOf(T X) {
  if (isZero(X) || !isFinite(X) || X < -Huge<T>)
    return isNaN(X) ? X : Infinity<T>;
  if (X > Huge<T>) {
    Scaled<T> Size = decompose(X);
    return Scaled<T>{(logarithm(Size) - T(1)) * Size.Value.Hi, Size.Exponent}
        .rounded();
  }
  Gamma<T> G(X);
  return G.IsPole ? Infinity<T> : G.Log.rounded();
}

template <typename T> static T tgammaOf(T X) {
  if (isZero(X) || X > Huge<T>)
    return negateIf(signBit(X), Infinity<T>);
  if (!(X > -Huge<T>))
    return NaN<T>;
  Gamma<T> G(X);
  return G.IsPole ? NaN<T>
                  : negateIf(G.IsNegative, exponential(G.Log).rounded());
}

UNARY_MATHS(lgamma)
UNARY_MATHS(tgamma)
