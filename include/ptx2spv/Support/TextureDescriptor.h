//===- TextureDescriptor.h - What a handle points to ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The handle of a texture, sampler or surface is the address of a descriptor.
// It is part of the kernel ABI, which docs/textures.md describes. The device
// library includes this file too, so it is freestanding.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_TEXTUREDESCRIPTOR_H
#define PTX2SPV_SUPPORT_TEXTUREDESCRIPTOR_H

#include <stdint.h>

namespace ptx2spv {

/// What the bits of a channel mean.
enum class Encoding : uint32_t {
  Unsigned,
  Signed,
  Float,
  /// Integers that stand for the numbers from 0 to 1, or from -1 to 1.
  UnitUnsigned,
  UnitSigned,
  /// Like UnitUnsigned for bytes, with all but the fourth channel in sRGB.
  SRGB,
};

/// In the order of PTX, whose `txq` gives these numbers.
enum class AddressMode : uint32_t { Wrap, Mirror, ClampOpenGL, Clamp, Border };

/// The format and the way of sampling. They decide which code a fetch runs, and
/// are one word so that a kernel can be translated for them.
struct TextureMode {
  enum Flag : uint32_t {
    NormalizedCoordinates = 1U << 24,
    LinearFilter = 1U << 25,
    LinearBetweenLevels = 1U << 26,
    Cube = 1U << 27,
    SeamlessCube = 1U << 28,
    Anisotropic = 1U << 29,
    /// A separate sampler's veto of NormalizedCoordinates.
    ForceUnnormalized = 1U << 30,
    LinearMemory = 1U << 31,
  };
  /// The bits that a separate sampler supplies.
  static constexpr uint32_t SamplerBits = 0xfff000 | LinearFilter |
                                          LinearBetweenLevels | SeamlessCube |
                                          Anisotropic;

  uint32_t Bits = 0;

  /// 1, 2 or 4; or 0 if nothing is bound, and every fetch gives zeros.
  constexpr uint32_t channels() const { return digit(0); }
  constexpr uint32_t channelBytes() const { return digit(1); }
  constexpr uint32_t texelBytes() const { return channels() * channelBytes(); }
  constexpr Encoding encoding() const { return Encoding(digit(2)); }
  constexpr AddressMode addressMode(unsigned Axis) const {
    return AddressMode(digit(3 + Axis));
  }
  constexpr bool has(Flag F) const { return Bits & F; }

  constexpr void setFormat(uint32_t Channels, uint32_t Bytes, Encoding E) {
    setDigit(0, Channels);
    setDigit(1, Bytes);
    setDigit(2, uint32_t(E));
  }
  constexpr void setAddressMode(unsigned Axis, AddressMode Mode) {
    setDigit(3 + Axis, uint32_t(Mode));
  }
  constexpr void set(Flag F, bool On = true) {
    Bits = On ? Bits | F : Bits & ~F;
  }

private:
  constexpr uint32_t digit(unsigned Index) const {
    return Bits >> 4 * Index & 15;
  }
  constexpr void setDigit(unsigned Index, uint32_t Value) {
    Bits = (Bits & ~(15U << 4 * Index)) | Value << 4 * Index;
  }
};

/// What `istypep` tests: "TEXR", "SAMP" or "SURF" in memory.
enum class HandleKind : uint32_t {
  Texture = 0x52584554,
  Sampler = 0x504d4153,
  Surface = 0x46525553,
};

struct TextureDescriptor {
  static constexpr uint32_t MaxLevels = 16;
  /// That of a descriptor, of its texels and of their rows.
  static constexpr uint32_t Alignment = 16;

  /// The most bytes of one slice, face or layer.
  static constexpr uint64_t MaxSliceBytes = uint64_t(1) << 33;

  /// The texels of one mipmap level: rows, then slices, faces or layers.
  struct Image {
    uint64_t Address = 0;
    /// The bytes from one row to the next.
    uint32_t Pitch = 0;
    uint32_t Reserved = 0;
  };

  /// What a variable holds until a host binds it.
  static constexpr TextureDescriptor unbound(HandleKind Kind) {
    TextureDescriptor D = {.Kind = Kind};
    for (unsigned Axis = 0; Axis != 3; ++Axis)
      D.Mode.setAddressMode(Axis, AddressMode::Clamp);
    return D;
  }

  HandleKind Kind = HandleKind::Texture;
  TextureMode Mode = {};
  /// In texels. As in CUDA, a dimension that the texture lacks is 0.
  uint32_t Width = 0, Height = 0, Depth = 0;
  /// 0 if it is not layered. Each layer of a cube map has six faces.
  uint32_t Layers = 0;
  /// 0 if it is not mipmapped.
  uint32_t Levels = 0;
  float LevelBias = 0, MinLevel = 0, MaxLevel = MaxLevels;
  uint64_t Reserved = 0;
  /// One texel, in the texture's format.
  uint32_t Border[4] = {};
  Image Images[MaxLevels] = {};
};
static_assert(sizeof(TextureDescriptor) == 320);

/// The size at a mipmap level of a dimension that may be missing.
constexpr uint32_t sizeAtLevel(uint32_t Size, uint32_t Level) {
  return Size >> Level ? Size >> Level : 1;
}

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_TEXTUREDESCRIPTOR_H
