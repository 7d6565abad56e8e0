//===- Formats.cpp - Floating-point formats below f32 ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every value of these formats is also an f32, so they are computed on as f32,
// and only decoded and encoded here. Decoding ignores the bits above the value.
//
//===----------------------------------------------------------------------===//

#include "Float.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

namespace {
enum class Specials { InfinityAndNaN, NaNOnly, None };

template <int ExponentBits, int FractionBits, Specials Has> struct Format {
  static constexpr uint32_t SignBit = 1U << (ExponentBits + FractionBits);
  /// The canonical NaN, or without one the largest number.
  static constexpr uint32_t AllOnes = SignBit - 1;
  static constexpr uint32_t Largest =
      AllOnes - (Has == Specials::InfinityAndNaN ? 1U << FractionBits
                                                 : Has == Specials::NaNOnly);
  /// What the exponent field of an f32 has more than ours.
  static constexpr int Rebias = 128 - (1 << (ExponentBits - 1));

  static float decode(uint32_t Code) {
    constexpr float Least = powerOfTwo<float>(Rebias - 126 - FractionBits);
    uint32_t Magnitude = Code & AllOnes;
    uint32_t Bits = Magnitude >> FractionBits == 0
                        ? bitsOf(float(Magnitude) * Least)
                        : (Magnitude << (23 - FractionBits)) + (Rebias << 23);
    bool Infinite = Has == Specials::InfinityAndNaN && Magnitude == Largest + 1;
    Bits = (Infinite ? 0x7f800000 : Bits) | (Code & SignBit ? 0x80000000 : 0);
    return bitCast<float>(Magnitude > Largest && !Infinite ? 0x7fffffff : Bits);
  }

  /// \p Random is a fraction of an ulp, in units of 2^-32.
  static uint32_t encode(float A, Rounding Mode, bool Finite, uint32_t Random) {
    auto [Significand, Exponent] = unpack(A);
    int AboveLeastNormal = Exponent - Rebias - 1;
    int Dropped = 23 - FractionBits + max(-AboveLeastNormal, 0);
    if (Dropped > 31) {
      // Only a sticky bit is left of it.
      Significand = Significand >> min(Dropped - 31, 31) | (Significand != 0);
      Dropped = 31;
    }

    bool Directed = Mode == Rounding::Zero || Mode == Rounding::Down ||
                    Mode == Rounding::Up;
    bool Truncates = Directed && !roundsAway(Mode, signBit(A));
    uint32_t Increment = Truncates  ? 0
                         : Directed ? (1U << Dropped) - 1
                         : Mode == Rounding::Stochastic
                             ? Random >> (32 - Dropped)
                         : Mode == Rounding::NearestAway
                             ? 1U << (Dropped - 1)
                             : nearestEvenIncrement(Significand, Dropped);
    uint32_t Magnitude = (uint32_t(max(AboveLeastNormal, 0)) << FractionBits) +
                         ((Significand + Increment) >> Dropped);

    bool Clamps = Finite || (Truncates && isFinite(A));
    Magnitude = min(Magnitude, Clamps ? Largest : Largest + 1);
    bool GivesNaN =
        isNaN(A) || (Has == Specials::NaNOnly && Magnitude > Largest);
    return GivesNaN ? AllOnes : Magnitude | (signBit(A) ? SignBit : 0);
  }
};

using F16 = Format<5, 10, Specials::InfinityAndNaN>;
using BF16 = Format<8, 7, Specials::InfinityAndNaN>;
using TF32 = Format<8, 10, Specials::InfinityAndNaN>;
using E5M2 = Format<5, 2, Specials::InfinityAndNaN>;
using E5M3 = Format<5, 3, Specials::NaNOnly>;
using E4M3 = Format<4, 3, Specials::NaNOnly>;
using E3M2 = Format<3, 2, Specials::None>;
using E2M3 = Format<2, 3, Specials::None>;
using E2M1 = Format<2, 1, Specials::None>;
} // namespace

#define DECODER(Name, Format)                                                  \
  DEVICE_FUNCTION(float, decode_##Name)(uint32_t Code) {                       \
    return Format::decode(Code);                                               \
  }

#define ENCODER(Name, Format)                                                  \
  DEVICE_FUNCTION(uint32_t, encode_##Name)                                     \
  (float A, Rounding Mode, bool Finite, uint32_t Random) {                     \
    return Format::encode(A, Mode, Finite, Random);                            \
  }

DECODER(f16, F16)
DECODER(e5m2, E5M2)
DECODER(e4m3, E4M3)
DECODER(e3m2, E3M2)
DECODER(e2m3, E2M3)
DECODER(e2m1, E2M1)

ENCODER(f16, F16)
ENCODER(bf16, BF16)
ENCODER(tf32, TF32)
ENCODER(e5m2, E5M2)
ENCODER(e4m3, E4M3)
ENCODER(e3m2, E3M2)
ENCODER(e2m3, E2M3)
ENCODER(e2m1, E2M1)

// The commonest conversions, in a few instructions each.

DEVICE_FUNCTION(uint32_t, encode_rn_f16)(float A) {
  uint32_t Bits = magnitudeOf(A);
  uint32_t Normal =
      (Bits - (F16::Rebias << 23) + nearestEvenIncrement(Bits, 13)) >> 13;
  // An ulp of 0.5f is the least f16, so the addition does the rounding.
  uint32_t Subnormal = bitsOf(abs(A) + 0.5f) - bitsOf(0.5f);
  uint32_t Magnitude =
      abs(A) < 0x1p-14f ? Subnormal : min(Normal, F16::Largest + 1);
  return isNaN(A) ? F16::AllOnes : Magnitude | (bitsOf(A) >> 16 & F16::SignBit);
}

DEVICE_FUNCTION(uint32_t, encode_rn_bf16)(float A) {
  uint32_t Rounded = bitsOf(A) + nearestEvenIncrement(bitsOf(A), 16);
  return isNaN(A) ? BF16::AllOnes : Rounded >> 16;
}

// ue8m0 is the exponent field of an f32 alone: code 0 is 2^-127, not zero.

DEVICE_FUNCTION(float, decode_ue8m0)(uint32_t Code) {
  Code &= 0xff;
  return bitCast<float>(Code == 0xff ? 0x7fffffff : max(Code << 23, 1U << 22));
}

DEVICE_FUNCTION(uint32_t, encode_ue8m0)
(float A, Rounding Mode, bool Finite, uint32_t) {
  uint32_t Bits = magnitudeOf(A);
  bool Up = Mode == Rounding::Up && Bits > 1U << 22;
  uint32_t Code = (Bits + (Up ? 0x7fffff : 0)) >> 23;
  return isNaN(A) ? 0xff : min(Code, Finite ? 0xfeU : 0xffU);
}

DEVICE_FUNCTION(float, decode_ue5m3)(uint32_t Code) {
  return E5M3::decode(Code & E5M3::AllOnes);
}

DEVICE_FUNCTION(uint32_t, encode_ue5m3)(float A, Rounding Mode, bool Finite,
                                        uint32_t) {
  return E5M3::encode(fromBits(magnitudeOf(A)), Mode, Finite, 0);
}

// s2f6 is a signed byte that counts 64ths.

DEVICE_FUNCTION(float, decode_s2f6)(uint32_t Code) {
  return float(int32_t(Code << 24)) * 0x1p-30f;
}

DEVICE_FUNCTION(uint32_t, encode_s2f6)(float A, Rounding Mode, bool, uint32_t) {
  float Count = A * 64 < 127 ? max(A * 64, -128.0f) : 127;
  return int32_t(Mode == Rounding::Zero ? Count : __builtin_rintf(Count)) &
         0xff;
}
