//===- Texels.h - Where texels are ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_TEXTURES_TEXELS_H
#define PTX2SPV_LIB_DEVICELIB_TEXTURES_TEXELS_H

#include "Arithmetic/Float.h"
#include "ptx2spv/Support/TextureDescriptor.h"

/// A fetch is fast once the device's compiler has folded its constant mode.
#define INLINE __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

namespace ptx2spv::device {

using Descriptor = const GLOBAL TextureDescriptor *;

template <typename T> constexpr T clamp(T X, T Low, T High) {
  return min(max(X, Low), High);
}

inline float floor(float X) { return __builtin_floorf(X); }

/// The hardware takes a NaN or a subnormal number for zero.
inline float usable(float X) {
  return magnitudeOf(X) - bitsOf(LeastNormal) <= 0x7f000000 ? X : 0;
}

/// One mipmap level. Its slices are those of a volume, or else its layers and
/// their faces. No size is 0.
struct Image {
  INLINE Image(Descriptor D, TextureMode Mode, uint32_t Level, bool IsVolume)
      : Address(D->Images[Level].Address), Pitch(D->Images[Level].Pitch),
        Width(sizeAtLevel(D->Width, Level)),
        Height(sizeAtLevel(D->Height, Level)),
        Slices(IsVolume ? sizeAtLevel(D->Depth, Level)
                        : sizeAtLevel(D->Layers, 0) *
                              (Mode.has(TextureMode::Cube) ? 6 : 1)) {}

  INLINE GLOBAL uint8_t *row(uint32_t Y, uint32_t Slice) const {
    return (GLOBAL uint8_t *)Address + uint64_t(Slice * Height + Y) * Pitch;
  }

  uint64_t Address;
  uint32_t Pitch, Width, Height, Slices;
};

/// The bits of a channel of texel \p X of \p Row. Every format is read in
/// words, so that narrow channels share one load.
INLINE inline uint32_t readChannel(const GLOBAL void *Row, TextureMode Mode,
                                   uint32_t X, uint32_t Channel) {
  uint32_t Bytes = Mode.channelBytes();
  uint64_t Index = uint64_t(X) * Mode.channels() + Channel;
  uint32_t Word = ((const GLOBAL uint32_t *)Row)[Index * Bytes / 4];
  return Word >> uint32_t(Index) * Bytes % 4 * 8 & ~0U >> (32 - 8 * Bytes);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_TEXTURES_TEXELS_H
