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
// A *flush-proof* routine does not rely on subnormal f32 numbers either. Any
// operation may take one for a zero of either sign, even abs and negation, and
// may give such a zero for a result below 2^-126. So where those numbers
// matter, it works on their bits. CMakeLists.txt lists the flush-proof sources.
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

inline constexpr float LeastNormal = 0x1p-126f;

inline uint32_t signOf(float X) { return bitsOf(X) & 0x80000000; }
inline uint32_t magnitudeOf(float X) { return bitsOf(X) & 0x7fffffff; }
inline float fromBits(uint32_t Bits) { return bitCast<float>(Bits); }
inline uint32_t signOfProduct(float A, float B) {
  return signOf(A) ^ signOf(B);
}

/// Orders numbers by magnitude, except that the zeros come last.
inline uint32_t nonZeroRank(float X) { return 2 * bitsOf(X) - 1; }

template <typename... Floats> bool anySubnormal(float First, Floats... Rest) {
  uint32_t Least = nonZeroRank(First);
  ((Least = min(Least, nonZeroRank(Rest))), ...);
  return Least < nonZeroRank(LeastNormal);
}

/// \p X, or for a subnormal number a small normal one of the same sign.
inline float lift(float X) {
  return fromBits(bitsOf(X) | (anySubnormal(X) ? bitsOf(LeastNormal) : 0));
}

/// A compiler may make a plainer test of the bits `X == 0`, even one for a
/// device that flushes.
inline bool isZero(float X) { return lift(X) == 0; }

/// `X * 2^150`, for \p X below 2^-22. No such product is subnormal.
inline float scaleUp(float X) {
  uint32_t Magnitude = magnitudeOf(X);
  return fromBits(signOf(X) | (Magnitude < bitsOf(LeastNormal)
                                   ? bitsOf(float(2 * Magnitude))
                                   : Magnitude + (150 << 23)));
}

inline float flush(float X) {
  return abs(X) < LeastNormal ? fromBits(signOf(X)) : X;
}
inline double flush(double X) {
  return abs(X) < 0x1p-1022 ? copySign(0.0, X) : X;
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
  uint32_t Magnitude = magnitudeOf(X);
  int Exponent = max(int(Magnitude >> 23), 1);
  return {Magnitude - ((Exponent - 1) << 23), Exponent};
}

/// What to add to \p Value so that dropping \p Count bits rounds to nearest.
inline uint32_t nearestEvenIncrement(uint32_t Value, int Count) {
  return (1U << (Count - 1)) - 1 + (Value >> Count & 1);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_FLOAT_H
