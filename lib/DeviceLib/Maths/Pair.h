//===- Pair.h - Numbers of twice the precision ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The maths functions compute with a sum of two numbers wherever one would lose
// digits, so that only their last rounding matters. The operations here take
// finite numbers, and do not guard against overflow or underflow.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_MATHS_PAIR_H
#define PTX2SPV_LIB_DEVICELIB_MATHS_PAIR_H

#include "Arithmetic/Float.h"

namespace ptx2spv::device {

/// `Hi + Lo`, where Lo is about as small as Hi's last place.
template <typename T> struct Pair {
  T Hi, Lo;

  constexpr Pair(T Hi, T Lo = 0) : Hi(Hi), Lo(Lo) {}

  static Pair sum(T A, T B) {
    T Sum = A + B, OfB = Sum - A;
    return {Sum, (A - (Sum - OfB)) + (B - OfB)};
  }
  static Pair sumOfOrdered(T Large, T Small) {
    T Sum = Large + Small;
    return {Sum, Small - (Sum - Large)};
  }
  static Pair product(T A, T B) { return {A * B, fma(A, B, -(A * B))}; }

  T rounded() const { return Hi + Lo; }

  friend Pair operator-(Pair A) { return {-A.Hi, -A.Lo}; }
  friend Pair operator+(Pair A, Pair B) {
    Pair Sum = sum(A.Hi, B.Hi);
    return sumOfOrdered(Sum.Hi, Sum.Lo + (A.Lo + B.Lo));
  }
  friend Pair operator-(Pair A, Pair B) { return A + -B; }
  friend Pair operator*(Pair A, T B) {
    Pair Product = product(A.Hi, B);
    return {Product.Hi, fma(A.Lo, B, Product.Lo)};
  }
  friend Pair operator*(Pair A, Pair B) {
    Pair Product = A * B.Hi;
    return {Product.Hi, fma(A.Hi, B.Lo, Product.Lo)};
  }
  friend Pair operator/(Pair A, Pair B) {
    T Reciprocal = 1 / B.Hi, Quotient = A.Hi * Reciprocal;
    T Rest = fma(-Quotient, B.Hi, A.Hi) + fma(-Quotient, B.Lo, A.Lo);
    return sumOfOrdered(Quotient, Rest * Reciprocal);
  }
};

/// The coefficients from the constant one up. Only the first \p Pairs terms are
/// large enough to need pairs.
template <typename T, int Pairs, int Terms> struct Polynomial {
  Pair<T> Coefficients[Terms];

  static constexpr int PairCount = Pairs, TermCount = Terms;
};

/// Evaluates \p P from its term \p First on. The coefficients become literals,
/// since a table would be a variable of the module.
template <const auto &P, int First = 0, typename T> auto evaluate(Pair<T> X) {
  constexpr Pair<T> Coefficient = P.Coefficients[First];
  if constexpr (First + 1 == P.TermCount)
    return Coefficient.Hi;
  else if constexpr (First >= P.PairCount)
    return fma(X.Hi, evaluate<P, First + 1>(X), Coefficient.Hi);
  else
    return X * evaluate<P, First + 1>(X) + Coefficient;
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_MATHS_PAIR_H
