//===- Float.h - Floating-point numbers and their bits ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The arithmetic library relies only on what OpenCL promises: addition,
// multiplication and fma round to nearest, as do f64 division and square root,
// while f32 division and square root may be a few ulp off.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_FLOAT_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_FLOAT_H

#include "Device.h"
#include "ptx2spv/DeviceLib/Rounding.h"

namespace ptx2spv::device {

template <typename T> struct Traits;

template <> struct Traits<float> {
  using Bits = uint32_t;
  static constexpr int Precision = 24;
  static constexpr int Bias = 127;
};

template <> struct Traits<double> {
  using Bits = uint64_t;
  static constexpr int Precision = 53;
  static constexpr int Bias = 1023;
};

template <typename T> constexpr auto bitsOf(T X) {
  return bitCast<typename Traits<T>::Bits>(X);
}

/// \p Exponent is that of a normal number.
template <typename T> constexpr T powerOfTwo(int Exponent) {
  return bitCast<T>(typename Traits<T>::Bits(Exponent + Traits<T>::Bias)
                    << (Traits<T>::Precision - 1));
}

/// The number \p Steps places farther from zero than \p X.
template <typename T> T stepAway(T X, int Steps) {
  return bitCast<T>(bitsOf(X) + Steps);
}

inline float abs(float X) { return __builtin_fabsf(X); }
inline double abs(double X) { return __builtin_fabs(X); }
inline float fma(float A, float B, float C) { return __builtin_fmaf(A, B, C); }
inline double fma(double A, double B, double C) {
  return __builtin_fma(A, B, C);
}
inline float copySign(float X, float Sign) {
  return __builtin_copysignf(X, Sign);
}
inline double copySign(double X, double Sign) {
  return __builtin_copysign(X, Sign);
}

template <typename T> bool signBit(T X) {
  return bitsOf(X) >> (sizeof(T) * 8 - 1);
}
template <typename T> bool isNaN(T X) { return __builtin_isnan(X); }
template <typename T> bool isFinite(T X) { return abs(X) < T(__builtin_inf()); }

template <typename T> T flush(T X) {
  return abs(X) < powerOfTwo<T>(1 - Traits<T>::Bias) ? copySign(T(0), X) : X;
}

/// -1, 0 or 1; 0 if either is NaN.
template <typename T> int compare(T A, T B) { return (A > B) - (A < B); }

/// Whether a directed \p Mode makes inexact numbers of this sign larger.
inline bool roundsAway(Rounding Mode, bool Negative) {
  return Mode == (Negative ? Rounding::Down : Rounding::Up);
}

/// Turns a result that was rounded to nearest into one that is rounded in a
/// directed \p Mode or to odd. \p Error is the sign of `exact - Nearest`.
template <typename T> T redirect(T Nearest, int Error, Rounding Mode) {
  bool Negative = signBit(Nearest);
  int Toward = Negative ? -Error : Error;
  bool Moves = Mode == Rounding::Odd
                   ? bitsOf(Nearest) % 2 == 0
                   : roundsAway(Mode, Negative) == (Toward > 0);
  return stepAway(Nearest, Moves ? Toward : 0);
}

/// A finite f32 magnitude as `Significand * 2^(Exponent - 150)`.
struct Unpacked {
  uint32_t Significand;
  int Exponent;
};

inline Unpacked unpack(float X) {
  uint32_t Magnitude = bitsOf(abs(X));
  int Exponent = max(int(Magnitude >> 23), 1);
  return {Magnitude - ((Exponent - 1) << 23), Exponent};
}

/// What to add to \p Value so that dropping \p Count bits rounds to nearest.
inline uint32_t nearestEvenIncrement(uint32_t Value, int Count) {
  return (1U << (Count - 1)) - 1 + (Value >> Count & 1);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_FLOAT_H
