//===- Elementary.h - What the maths functions share ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are the functions of libdevice that OpenCL lacks, or that some driver
// computes less accurately than CUDA promises. They are flush-proof: a number
// that may be subnormal comes in through decompose(), and goes out through
// Scaled::rounded().
//
// They compute every case and then choose(), since branches within branches
// keep Intel's CPU runtime from vectorising the kernel. So the helpers here
// must be harmless for any operand, and mean something only for those that they
// name.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_MATHS_ELEMENTARY_H
#define PTX2SPV_LIB_DEVICELIB_MATHS_ELEMENTARY_H

#include "Coefficients.h"

/// Defines the routines for the function template \p Name.
#define UNARY_MATHS(Name)                                                      \
  DEVICE_FUNCTION(float, maths_##Name##_f32)(float X) { return Name##Of(X); }  \
  DEVICE_FUNCTION(double, maths_##Name##_f64)(double X) { return Name##Of(X); }

namespace ptx2spv::device {

template <typename T> constexpr T Infinity = T(__builtin_inf());
template <typename T> constexpr T NaN = T(__builtin_nan(""));
template <typename T> constexpr int FractionBits = Traits<T>::Precision - 1;

/// Below this, a number vanishes beside 1.
template <typename T>
constexpr T Negligible = powerOfTwo<T>(-Traits<T>::Precision - 2);

inline bool isZero(double X) { return X == 0; }
inline float squareRoot(float X) { return __builtin_sqrtf(X); }
inline double squareRoot(double X) { return __builtin_sqrt(X); }

template <typename T> auto magnitudeBits(T X) { return bitsOf(X) << 1 >> 1; }

/// A selection, where `?:` might stay a branch.
template <typename T> T choose(bool Condition, T IfTrue, T IfFalse) {
  return Condition ? IfTrue : IfFalse;
}
template <typename T> Pair<T> choose(bool Condition, Pair<T> A, Pair<T> B) {
  return {choose(Condition, A.Hi, B.Hi), choose(Condition, A.Lo, B.Lo)};
}

template <typename T> T negateIf(bool Condition, T X) {
  return bitCast<T>(bitsOf(X) ^ (Condition ? bitsOf(-T(0)) : 0));
}
template <typename T> Pair<T> negateIf(bool Condition, Pair<T> X) {
  return {negateIf(Condition, X.Hi), negateIf(Condition, X.Lo)};
}

/// For a magnitude below `2^(Precision - 2)`. PoCL's rint is slow.
template <typename T> T nearestInteger(T X) {
  constexpr T Shift = 3 * powerOfTwo<T>(FractionBits<T> - 1);
  return X + Shift - Shift;
}

/// `Value * 2^Exponent`.
template <typename T> struct Scaled {
  Pair<T> Value;
  int Exponent;

  /// Value must be a positive normal number.
  T rounded() const {
    using Bits = typename Traits<T>::Bits;
    constexpr int Shift = FractionBits<T>;
    Bits Nearest = bitsOf(Value.rounded());
    int Own = int(Nearest >> Shift), Biased = Own + Exponent;
    Bits Digits = Nearest - (Bits(Own - 1) << Shift);
    int Dropped = min(max(1 - Biased, 0), Shift + 2);
    Digits = (Digits + (Bits(1) << Dropped >> 1)) >> Dropped;
    return choose(Biased > 2 * Traits<T>::Bias, Infinity<T>,
                  bitCast<T>(Digits + (Bits(max(Biased, 1) - 1) << Shift)));
  }
};

/// The magnitude of \p X, which is finite and not zero, with a value in [1, 2).
template <typename T> Scaled<T> decompose(T X) {
  constexpr int Shift = FractionBits<T>, Bias = Traits<T>::Bias;
  auto Bits = magnitudeBits(X);
  bool IsSubnormal = Bits >> Shift == 0;
  Bits = choose(IsSubnormal, bitsOf(T(Bits)), Bits);
  int Exponent = int(Bits >> Shift) - Bias;
  return {bitCast<T>(Bits - (decltype(Bits)(Exponent) << Shift)),
          IsSubnormal ? Exponent - (Bias - 1 + Shift) : Exponent};
}

/// `X * Factor`, for a positive \p Factor near 1.
template <typename T> T timesNumber(Pair<T> Factor, T X) {
  Scaled<T> Product = decompose(X);
  Product.Value = Factor * Product.Value.Hi;
  return choose(isZero(X), X, negateIf(signBit(X), Product.rounded()));
}

/// \p X is not NaN.
template <typename T> Scaled<T> exponential(Pair<T> X) {
  constexpr Pair<T> LogTwo = Constants<T>::LogTwo;
  // Beyond this, no factor brings the result back into range.
  constexpr T Limit = 2 * Traits<T>::Bias;
  X = choose(abs(X.Hi) < Limit, X, Pair<T>(copySign(Limit, X.Hi)));
  T Twos = nearestInteger(X.Hi * (1 / LogTwo.Hi));
  Pair<T> Rest =
      Pair<T>::sum(fma(-Twos, LogTwo.Hi, X.Hi), fma(-Twos, LogTwo.Lo, X.Lo));
  return {evaluate<Constants<T>::Exp>(Rest), int(Twos)};
}

/// The value of \p X is a positive normal number.
template <typename T> Pair<T> logarithm(Scaled<T> X) {
  constexpr int Shift = FractionBits<T>, Bias = Traits<T>::Bias;
  constexpr auto Offset = bitsOf(T(1)) - bitsOf(Constants<T>::RootTwo.Hi / 2);
  auto Bits = bitsOf(X.Value.Hi);
  int Twos = int((Bits + Offset) >> Shift) - Bias;
  Pair<T> NearOne = {bitCast<T>(Bits - (decltype(Bits)(Twos) << Shift)),
                     X.Value.Lo * powerOfTwo<T>(max(-Twos, 1 - Bias))};
  Pair<T> S = (NearOne - T(1)) / (NearOne + T(1));
  return Constants<T>::LogTwo * T(Twos + X.Exponent) +
         S * evaluate<Constants<T>::Log>(S * S);
}

template <typename T> Pair<T> logarithm(Pair<T> X) {
  return logarithm(Scaled<T>{X, 0});
}

/// `Rest + Quarters * pi / 2`, where Rest is at most `pi / 4`.
template <typename T> struct Angle {
  Pair<T> Rest;
  int Quarters;

  Pair<T> sine() const {
    Pair<T> Square = Rest * Rest;
    return negateIf(Quarters & 2,
                    choose(Quarters & 1, evaluate<Constants<T>::Cos>(Square),
                           Rest * evaluate<Constants<T>::Sin>(Square)));
  }
  Pair<T> cosine() const { return Angle{Rest, Quarters + 1}.sine(); }
};

/// `|X| * pi`, for a finite \p X.
template <typename T> Angle<T> halfTurns(T X) {
  // Numbers from this one on are even.
  constexpr T Shift = powerOfTwo<T>(Traits<T>::Precision);
  T Size = abs(X) < Shift ? abs(X) : 0;
  T WithinTurn = Size - (Size + Shift - Shift);
  T Quarters = nearestInteger(2 * WithinTurn);
  return {Constants<T>::Pi * (WithinTurn - Quarters * T(0.5)), int(Quarters)};
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_MATHS_ELEMENTARY_H
