//===- Surfaces.cpp - Addresses and formats of surfaces -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Texels.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

/// The address of the \p Bytes at \p X, which counts in those; or 0 if they are
/// outside the surface. \p Bytes is a power of two.
DEVICE_FUNCTION(INLINE uint64_t, surface_address)
(Descriptor Surface, uint32_t Mode, uint32_t Bytes, int X, int Y, int Z,
 uint32_t Layer, bool IsVolume, bool Clamps) {
  Image Texels(Surface, {Mode}, 0, IsVolume);
  uint32_t Width = Surface->Width * TextureMode{Mode}.texelBytes() >>
                   __builtin_ctz(Bytes | 32);
  uint32_t Slice = IsVolume ? Z : Layer;
  if (Clamps) {
    X = clamp(X, 0, int(Width - 1));
    Y = clamp(Y, 0, int(Texels.Height - 1));
    Slice = min<uint32_t>(IsVolume ? max(Z, 0) : Layer, Texels.Slices - 1);
  }
  bool IsInside = uint32_t(X) < Width && uint32_t(Y) < Texels.Height &&
                  Slice < Texels.Slices;
  uint64_t Address =
      uint64_t(Texels.slice(Slice) + Texels.rowStart(Y)) + uint32_t(X) * Bytes;
  return IsInside ? Address : 0;
}

/// Rounds to the nearest half, with ties to even.
static uint32_t narrowToHalf(float X) {
  uint32_t Magnitude = magnitudeOf(X), Sign = signOf(X) >> 16;
  if (Magnitude > bitsOf(__builtin_inff()))
    return 0x7fff;
  if (Magnitude < bitsOf(0x1p-14f))
    return Sign | (bitsOf(fromBits(Magnitude) + 0.5f) - bitsOf(0.5f));
  Magnitude += nearestEvenIncrement(Magnitude, 13) - (112 << 23);
  return Sign | min(Magnitude >> 13, 0x7c00U);
}

/// The bits of a channel, from those of an operand of `sust.p`.
static uint32_t encode(uint32_t Value, TextureMode Mode) {
  if (Mode.channelBytes() == 4)
    return Value;
  int Most = Mode.channelBytes() == 1 ? 255 : 65535;
  auto Scale = [&](float Least, int One) {
    // Adding this leaves the rounded product in the low bits.
    constexpr float Whole = 0x1.8p23f;
    float X = clamp(usable(fromBits(Value)), Least, 1.0f);
    return bitsOf(fma(X, float(One), Whole)) - bitsOf(Whole);
  };
  switch (Mode.encoding()) {
  case Encoding::Unsigned:
    return min(Value, uint32_t(Most));
  case Encoding::Signed:
    return clamp(int(Value), -Most / 2 - 1, Most / 2);
  case Encoding::Float:
    return narrowToHalf(fromBits(Value));
  case Encoding::UnitSigned:
    return Scale(-1, Most / 2);
  default:
    return Scale(0, Most);
  }
}

DEVICE_FUNCTION(void, store_channel)
(GLOBAL void *Texel, uint32_t ModeBits, uint32_t Channel, uint32_t Value) {
  TextureMode Mode = {ModeBits};
  if (Channel >= Mode.channels())
    return;
  uint32_t Bits = encode(Value, Mode);
  if (Mode.channelBytes() == 1)
    ((GLOBAL uint8_t *)Texel)[Channel] = Bits;
  else if (Mode.channelBytes() == 2)
    ((GLOBAL uint16_t *)Texel)[Channel] = Bits;
  else
    ((GLOBAL uint32_t *)Texel)[Channel] = Bits;
}
