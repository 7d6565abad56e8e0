//===- Formats.cpp - Decoders and encoders --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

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
