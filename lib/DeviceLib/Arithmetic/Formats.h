//===- Formats.h - Floating-point formats below f32 -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every value of these formats is also an f32, so they are computed on as f32,
// and only decoded and encoded here. Decoding ignores the bits above the value.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_FORMATS_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_FORMATS_H

#include "Float.h"

namespace ptx2spv::device {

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

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_FORMATS_H
