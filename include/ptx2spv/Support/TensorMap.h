//===- TensorMap.h - The 128 bytes of a tensor map --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tensor map is opaque to programs, so its layout is ours. The driver fills
// it in, `tensormap.replace` writes its fields, and the device library reads
// it. That is freestanding code, and so is this file.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_TENSORMAP_H
#define PTX2SPV_SUPPORT_TENSORMAP_H

#include <stdint.h>

namespace ptx2spv {

/// The enumerations have the values of `tensormap.replace`. Dimension 0 is the
/// innermost. Programs build a map on the device from zeros.
struct TensorMap {
  static constexpr unsigned MaxRank = 5;

  enum class Type : uint8_t {
    U8,
    U16,
    U32,
    S32,
    U64,
    S64,
    F16,
    F32,
    F32Flushed,
    F64,
    BF16,
    TF32,
    TF32Flushed,
    /// Elements of 4 bits, which are as close in shared memory as in global.
    Packed4,
    /// In shared memory, each 16 of these are padded to 16 bytes.
    Padded4,
    Padded6,
  };
  enum class Swizzle : uint8_t { None, Span32, Span64, Span128, Span96 };
  /// The pieces that a swizzle moves.
  enum class Atom : uint8_t { Bytes16, Bytes32, Bytes32Flipped, Bytes64 };

  uint64_t Address;
  /// In bytes, from dimension 1 on. The last is never used.
  uint64_t Strides[MaxRank];
  uint32_t Sizes[MaxRank];
  /// For im2col, the channels of a pixel and the number of pixels.
  uint16_t Box[MaxRank];
  /// For im2col, how far the ends of W, H and D are moved.
  int16_t Lower[MaxRank - 2], Upper[MaxRank - 2];
  uint8_t Steps[MaxRank];
  uint8_t LastDimension;
  Type Element;
  uint8_t Interleave;
  Swizzle Swizzling;
  Atom Atomicity;
  uint8_t FillsWithNaN;

  constexpr unsigned elementBits() const {
    switch (Element) {
    case Type::Packed4:
    case Type::Padded4:
      return 4;
    case Type::Padded6:
      return 6;
    case Type::U8:
      return 8;
    case Type::U16:
    case Type::F16:
    case Type::BF16:
      return 16;
    case Type::U64:
    case Type::S64:
    case Type::F64:
      return 64;
    default:
      return 32;
    }
  }
  constexpr bool isPadded() const { return Element >= Type::Padded4; }
  /// The bytes that a row of the box takes in shared memory.
  constexpr unsigned rowBytes() const {
    return isPadded() ? Box[0] : Box[0] * elementBits() / 8;
  }
  /// The bytes within which the swizzle moves data.
  constexpr unsigned swizzleSpan() const { return 16 << unsigned(Swizzling); }
};
static_assert(sizeof(TensorMap) <= 128);

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_TENSORMAP_H
