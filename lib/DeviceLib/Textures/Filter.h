//===- Filter.h - From the bits of texels to a result -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The arithmetic of NVIDIA's texture units, as docs/textures.md states it. It
// needs neither f64 nor subnormal numbers, so every device gives the same bits.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_TEXTURES_FILTER_H
#define PTX2SPV_LIB_DEVICELIB_TEXTURES_FILTER_H

#include "Texels.h"

namespace ptx2spv::device {

inline constexpr uint32_t SignBit = 0x80000000, Infinity = 0x7f800000,
                          CanonicalNaN = 0x7fffffff;

/// A channel of the texels that one fetch mixes, whose weights total 256.
template <int Count> struct Footprint {
  uint32_t Texels[Count];
  int Weights[Count];
};

inline int signExtend(uint32_t Bits, uint32_t Bytes) {
  return int(Bits << (32 - 8 * Bytes)) >> (32 - 8 * Bytes);
}

inline uint32_t widenHalf(uint32_t Half) {
  uint32_t Magnitude = Half & 0x7fff;
  uint32_t Bias = Magnitude < 0x7c00 ? 112 : 224;
  return (Half & 0x8000) << 16 |
         (Magnitude < 0x400 ? bitsOf(float(int(Magnitude)) * 0x1p-24f)
                            : (Magnitude << 13) + (Bias << 23));
}

/// The light that an sRGB byte stands for, from 0 to 65535.
inline int linearLight(uint32_t Byte) {
  float X = fma(float(int(Byte)), 1 / (255 * 1.055f), 0.055f / 1.055f);
  // X^2.4 is (X * Y)^3, where Y is X^-0.2, which Newton's method finds.
  float Y = fromBits(0x4c2c0000 - bitsOf(X) / 5);
  UNROLL for (int Step = 0; Step != 3; ++Step) {
    float Square = Y * Y;
    Y = fma(0.2f * Y, fma(-X * Y, Square * Square, 1.0f), Y);
  }
  float Root = X * Y;
  float Light =
      Byte <= 10 ? float(int(Byte)) * (1 / (255 * 12.92f)) : Root * Root * Root;
  return int(fma(Light, 65535.0f, 0.5f));
}

/// A channel that stands for a fraction is first widened to 16 bits.
INLINE inline int numeratorOf(uint32_t Bits, TextureMode Mode,
                              uint32_t Channel) {
  bool IsByte = Mode.channelBytes() == 1;
  if (Mode.encoding() == Encoding::UnitSigned)
    return IsByte ? max(signExtend(Bits, 1), -127) * 258
                  : max(signExtend(Bits, 2), -32767);
  if (Mode.encoding() == Encoding::SRGB && Channel != 3)
    return linearLight(Bits);
  return int(IsByte ? Bits * 257 : Bits);
}

/// For numbers this small, one correction gives the rounded quotient.
INLINE inline uint32_t fractionOf(int Numerator, TextureMode Mode) {
  bool IsSigned = Mode.encoding() == Encoding::UnitSigned;
  bool IsByte = Mode.channelBytes() == 1;
  float One = !IsSigned ? 65535 : IsByte ? 32766 : 32767;
  float Step = !IsSigned ? 1.0f / 65535 : IsByte ? 1.0f / 32766 : 1.0f / 32767;
  float Estimate = float(Numerator) * Step;
  return bitsOf(fma(fma(-Estimate, One, float(Numerator)), Step, Estimate));
}

inline bool isInteger(Encoding E) {
  return E == Encoding::Unsigned || E == Encoding::Signed;
}

/// What a fetch of one texel gives.
INLINE inline uint32_t decode(uint32_t Bits, TextureMode Mode,
                              uint32_t Channel) {
  if (Mode.channelBytes() == 4 || Mode.encoding() == Encoding::Unsigned)
    return Bits;
  if (Mode.encoding() == Encoding::Signed)
    return signExtend(Bits, Mode.channelBytes());
  if (Mode.encoding() == Encoding::Float)
    return widenHalf(Bits);
  return fractionOf(numeratorOf(Bits, Mode, Channel), Mode);
}

/// Rounds to the precision of a half, with ties away from zero.
inline uint32_t roundToHalf(uint32_t Magnitude) {
  constexpr uint32_t LeastNormalHalf = bitsOf(0x1p-14f);
  int Steps = int(fromBits(min(Magnitude, LeastNormalHalf)) * 0x1p25f);
  return Magnitude < LeastNormalHalf
             ? bitsOf(float((Steps + 1) >> 1) * 0x1p-24f)
             : (Magnitude + 0x1000) & ~0x1fffU;
}

/// Aligns the texels to the largest as integers of 28 bits, adds them exactly,
/// and rounds the sum once, with ties away from zero.
template <int Count>
INLINE uint32_t blendFloats(Footprint<Count> F, bool ToHalf) {
  uint32_t Largest = 0;
  // This is needed only for infinities and NaNs, and cannot overflow.
  float Mean = 0;
  UNROLL for (int I = 0; I != Count; ++I) {
    F.Texels[I] = F.Weights[I] ? F.Texels[I] : 0;
    Largest = max(Largest, F.Texels[I] & ~SignBit);
    Mean = fma(fromBits(F.Texels[I]), 0.5f / Count, Mean);
  }
  int Scale = int(Largest & Infinity) - int(bitsOf(0x1p27f));
  int Least = max(int(Largest & Infinity) - (27 << 23), 1 << 23);

  // The sum has 36 bits, so it is kept in two parts that each fit an f32.
  int HighSum = 0;
  uint32_t Wrapped = 0;
  UNROLL for (int I = 0; I != Count; ++I) {
    bool Counts = int(F.Texels[I] & ~SignBit) >= Least;
    int Aligned = int(fromBits(Counts ? F.Texels[I] - Scale : 0));
    HighSum += F.Weights[I] * (Aligned >> 13);
    Wrapped += F.Weights[I] * uint32_t(Aligned);
  }
  int LowSum = int(Wrapped - (uint32_t(HighSum) << 13));
  float High = float(HighSum) * 8192, Low = float(LowSum), Sum = High + Low;
  if (ToHalf)
    Sum = stepAway(Sum, (High - Sum + Low) * Sum < 0 ? -1 : 0);
  else if (magnitudeOf(Sum) >= bitsOf(0x1p24f))
    // Ties are whole numbers here, so a quarter changes nothing else.
    Sum = High + (Low + fromBits(signOf(Sum) | bitsOf(0.25f)));

  int Magnitude = int(magnitudeOf(Sum) + Scale - (8 << 23));
  Magnitude = Sum != 0 && Magnitude >= 1 << 23 ? Magnitude : 0;
  uint32_t Finite = signOf(Sum) | (ToHalf ? roundToHalf(Magnitude) : Magnitude);
  return Largest < Infinity ? Finite
         : isNaN(Mean)      ? CanonicalNaN
                            : bitsOf(Mean);
}

template <int Count>
INLINE uint32_t blend(Footprint<Count> F, TextureMode Mode, uint32_t Channel) {
  if (Mode.encoding() == Encoding::Float) {
    bool IsHalf = Mode.channelBytes() == 2;
    if (IsHalf)
      UNROLL for (uint32_t &Texel : F.Texels) Texel = widenHalf(Texel);
    return blendFloats(F, IsHalf);
  }
  int Sum = 128;
  UNROLL for (int I = 0; I != Count; ++I) {
    Sum += F.Weights[I] * numeratorOf(F.Texels[I], Mode, Channel);
  }
  return fractionOf(Sum >> 8, Mode);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_TEXTURES_FILTER_H
