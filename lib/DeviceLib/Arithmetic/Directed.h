//===- Directed.h - Arithmetic in directed rounding -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL devices round to nearest only. The result in any other mode is that
// one or its neighbour, so each operation finds the sign of its rounding error,
// exactly, and steps accordingly. Overflow needs no special case: infinity is
// the neighbour of the largest number.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIRECTED_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIRECTED_H

#include "Division.h"

namespace ptx2spv::device {

template <typename T> struct ExactSum {
  T Value, Error;
};

/// If finite operands overflow, the error is the opposite infinity.
template <typename T> ExactSum<T> exactSum(T A, T B) {
  bool Ordered = abs(A) >= abs(B);
  T Larger = Ordered ? A : B, Smaller = Ordered ? B : A;
  T Value = A + B;
  return {Value, Smaller - (Value - Larger)};
}

/// The sign of `A * B - C`, or 0 if that is NaN.
template <typename T> int compareProduct(T A, T B, T C) {
  T Difference = fma(A, B, -C);
  if (Difference != 0 || A == 0 || B == 0)
    return compare(Difference, T(0));
  // A difference that underflows keeps its sign, and an exact one is +0 in
  // either order.
  return signBit(fma(-A, B, C)) - signBit(Difference);
}

/// The sign of `A * B + C - Nearest`.
template <typename T> int fmaError(T A, T B, T C, T Nearest) {
  if (!isFinite(Nearest))
    return isFinite(A) && isFinite(B) && isFinite(C) ? compare(T(0), Nearest)
                                                     : 0;
  ExactSum<T> Rest = exactSum(Nearest, -C);
  if (Rest.Error == 0)
    return compareProduct(A, B, Rest.Value);
  // Nothing cancelled, so the product is close to Rest. Once scaled clear of
  // overflow and underflow, their difference is exact wherever it matters.
  constexpr int Margin = 2 * Traits<T>::Precision;
  bool Tiny = abs(Rest.Value) < powerOfTwo<T>(Margin - Traits<T>::Bias);
  T Scale = !isFinite(Rest.Value) ? T(0.5)
            : Tiny                ? powerOfTwo<T>(Traits<T>::Precision + 4)
                                  : T(1);
  Rest = exactSum(Nearest * Scale, -C * Scale);
  return compare(fma(A * Scale, B, -Rest.Value), Rest.Error);
}

/// When rounding down, an exact zero is negative if either term is.
template <typename T>
static T redirectSum(T Nearest, int Error, bool NegativeTerm, Rounding Mode) {
  if (Mode == Rounding::Down && Nearest == 0 && Error == 0 && NegativeTerm)
    return T(-0.0);
  return redirect(Nearest, Error, Mode);
}

template <typename T> T add(T A, T B, Rounding Mode) {
  ExactSum<T> Sum = exactSum(A, B);
  return redirectSum(Sum.Value, compare(Sum.Error, T(0)),
                     signBit(A) || signBit(B), Mode);
}

template <typename T> T multiply(T A, T B, Rounding Mode) {
  T Nearest = A * B;
  return redirect(Nearest, compareProduct(A, B, Nearest), Mode);
}

template <typename T> T multiplyAdd(T A, T B, T C, Rounding Mode) {
  T Nearest = fma(A, B, C);
  return redirectSum(Nearest, fmaError(A, B, C, Nearest),
                     signBit(A) != signBit(B) || signBit(C), Mode);
}

template <typename T> T quotient(T A, T B, Rounding Mode) {
  T Nearest = divide(A, B);
  int Excess = compareProduct(Nearest, B, A);
  return redirect(Nearest, signBit(B) ? Excess : -Excess, Mode);
}

template <typename T> T root(T A, Rounding Mode) {
  T Nearest = sqrt(A);
  return redirect(Nearest, -compareProduct(Nearest, Nearest, A), Mode);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_DIRECTED_H
