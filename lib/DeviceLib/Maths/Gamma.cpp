//===- Gamma.cpp - The gamma function and its logarithm -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Elementary.h"

using namespace ptx2spv::device;

/// From here on, only the first terms of Stirling's formula matter.
template <typename T> constexpr T Huge = 64 / Negligible<T>;

/// \p X is positive, and at most Huge.
template <typename T> static Pair<T> logGammaOfPositive(T X) {
  using C = Constants<T>;
  // Below 2.5, the recurrence leads to a neighbour of 2, and leaves a divisor.
  T Steps = choose(X < T(0.5), T(2), choose(X < T(1.5), T(1), T(0)));
  T Offset = X - (2 - Steps);
  Scaled<T> Factor = decompose(choose(abs(X - 2) <= T(0.5), T(1), X));
  Factor.Value = Pair<T>::sum(1, choose(X < T(0.5), X, T(0))) * Factor.Value.Hi;
  Pair<T> Log = logarithm(Factor), Inverse = T(1) / Pair<T>(X);
  return choose(X <= T(2.5),
                evaluate<C::Lgamma>(Pair<T>(Offset)) * Offset - Log,
                Pair<T>::sum(X, -0.5) * Log - X + C::LogRootTwoPi +
                    Inverse * evaluate<C::Stirling>(Inverse * Inverse));
}

namespace {
template <typename T> struct Gamma {
  /// Of the magnitude.
  Pair<T> Log;
  bool IsNegative, IsPole;
};
} // namespace

/// \p X is not zero, and at most Huge.
template <typename T> static Gamma<T> gammaOf(T X) {
  Pair<T> Log = logGammaOfPositive(bitCast<T>(magnitudeBits(X)));
  // Euler's reflection formula. Near zero, the function is odd.
  bool Reflects = X < -Negligible<T>;
  Pair<T> Product = halfTurns(X).sine() * X;
  Pair<T> Reflected =
      Constants<T>::LogPi - logarithm(negateIf(Product.Hi < 0, Product)) - Log;
  return {choose(Reflects, Reflected, Log),
          choose(Reflects, Product.Hi < 0, signBit(X)),
          choose(Reflects, Product.Hi == 0, false)};
}

template <typename T> static T lgammaOf(T X) {
  Gamma<T> G = gammaOf(X);
  Scaled<T> Large = decompose(X);
  Large.Value = (logarithm(Large) - T(1)) * Large.Value.Hi;
  T Result = choose(X > Huge<T>, Large.rounded(), G.Log.rounded());
  Result =
      choose(G.IsPole, Infinity<T>, choose(isZero(X), Infinity<T>, Result));
  return choose(isFinite(X), Result, abs(X));
}

template <typename T> static T tgammaOf(T X) {
  Gamma<T> G = gammaOf(X);
  T Size = choose(X > Huge<T>, Infinity<T>, exponential(G.Log).rounded());
  T Result = negateIf(G.IsNegative, choose(isZero(X), Infinity<T>, Size));
  return choose(G.IsPole, NaN<T>, choose(X > -Infinity<T>, Result, NaN<T>));
}

UNARY_MATHS(lgamma)
UNARY_MATHS(tgamma)
