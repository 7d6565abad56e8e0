//===- Texels.h - Where texels are ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_TEXTURES_TEXELS_H
#define PTX2SPV_LIB_DEVICELIB_TEXTURES_TEXELS_H

#include "Arithmetic/Float.h"
#include "ptx2spv/Support/TextureDescriptor.h"

/// A fetch is fast once the device's compiler has folded its constant mode. So
/// its routines are inlined, and their loops unrolled.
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

  INLINE GLOBAL uint32_t *slice(uint32_t Index) const {
    return (GLOBAL uint32_t *)(Address + uint64_t(Index * Height) * Pitch);
  }
  /// In words. A CPU gathers faster with 32-bit indices.
  INLINE uint32_t rowStart(uint32_t Y) const { return Y * (Pitch / 4); }

  uint64_t Address;
  uint32_t Pitch, Width, Height, Slices;
};

/// The bits of a channel of texel \p X, in the row that starts at word \p Row.
/// Every format is read in words, so that narrow channels share one load.
INLINE inline uint32_t readChannel(const GLOBAL uint32_t *Words, uint32_t Row,
                                   TextureMode Mode, uint32_t X,
                                   uint32_t Channel) {
  uint32_t Bytes = Mode.channelBytes(), Index = X * Mode.channels() + Channel;
  uint32_t Word = Words[int(Row + (Index >> (2 - Bytes / 2)))];
  return Word >> Index * Bytes % 4 * 8 & ~0U >> (32 - 8 * Bytes);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_TEXTURES_TEXELS_H
