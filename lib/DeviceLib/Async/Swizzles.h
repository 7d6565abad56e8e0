//===- Swizzles.h - Matrices in shared memory -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A swizzle spreads the rows of a matrix over the banks of shared memory. It
// takes the number of a 128-byte line from an address, and flips those bits of
// the address that number the pieces within the line.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ASYNC_SWIZZLES_H
#define PTX2SPV_LIB_DEVICELIB_ASYNC_SWIZZLES_H

#include "Device.h"

namespace ptx2spv::device {

/// Swaps pieces of 2^AtomLog bytes within spans of 2^SpanLog.
struct Swizzle {
  static constexpr unsigned LineLog = 7;
  uint32_t SpanLog, AtomLog;

  /// The pattern starts at line \p FirstLine.
  uint32_t apply(uint32_t Address, uint32_t FirstLine = 0) const {
    uint32_t Flips = (Address - (FirstLine << LineLog)) >> (LineLog - AtomLog);
    return Address ^ (Flips & ((1U << SpanLog) - (1U << AtomLog)));
  }
};

using Extent = uint32_t __attribute__((ext_vector_type(2)));

/// What `wgmma` and `tcgen05` are told of a matrix. It is made of *lines*,
/// which are contiguous but for the swizzle. They run along k, or across it if
/// the matrix is transposed.
class MatrixDescriptor {
public:
  MatrixDescriptor(uint64_t Bits, bool Transposed)
      : Bits(Bits), Transposed(Transposed) {}

  /// Whether it asks only for what sm_90 and sm_100 have.
  bool isSupported() const {
    return !(Bits >> 52 & 0x1ff) && swizzle().SpanLog;
  }

  /// How far \p Byte of \p Line is from the start, before the swizzle.
  uint32_t distance(uint32_t Line, uint32_t Byte) const {
    auto [SpanLog, AtomLog] = swizzle();
    bool Swapped = Transposed && mode() == 0;
    uint32_t AlongLine = field(Swapped ? 32 : 16);
    uint32_t AcrossLines = field(Swapped ? 16 : 32);
    uint32_t LinesLog = Swizzle::LineLog - AtomLog;
    return ((Line & ((1U << LinesLog) - 1)) << SpanLog) +
           ((Line >> LinesLog) * AcrossLines) + (Byte & ((1U << SpanLog) - 1)) +
           ((Byte >> SpanLog) * AlongLine);
  }

  /// Where that byte is, from the address \p Origin at which the program's
  /// shared memory starts. A descriptor has only the low bits of an address.
  uint32_t offset(uint32_t Origin, uint32_t Line, uint32_t Byte) const {
    return swizzle().apply(start(Origin) + distance(Line, Byte),
                           Bits >> 49 & 7);
  }

  /// From that origin to the first byte of a matrix, and from there to its end.
  /// It has \p Rows, each with \p RowBytes along k in elements of \p Width
  /// bits. A swizzle stays within the lines, so it is left out.
  Extent extent(uint32_t Origin, uint32_t Rows, uint32_t RowBytes,
                uint32_t Width) const {
    if (!isSupported() || !Rows)
      return 0;
    uint32_t Lines = Transposed ? RowBytes * 8 / Width : Rows;
    uint32_t Bytes = Transposed ? Rows * Width / 8 : RowBytes;
    return {start(Origin), distance(Lines - 1, Bytes - 1) + 1};
  }

private:
  static constexpr uint32_t AddressMask = (1 << 18) - 1;

  uint32_t field(unsigned First) const {
    return uint32_t(Bits >> First) << 4 & AddressMask;
  }
  uint32_t start(uint32_t Origin) const {
    return (field(0) - Origin) & AddressMask;
  }
  uint32_t mode() const { return Bits >> 61; }
  Swizzle swizzle() const {
    // A hexadecimal digit for each mode, from the lowest; 0 if it is invalid.
    constexpr uint32_t SpanLogs = 0x05060774;
    return {SpanLogs >> (4 * mode()) & 15, mode() == 1 ? 5U : 4U};
  }

  uint64_t Bits;
  bool Transposed;
};

/// Element \p Index of the 16 that are packed from the start of \p Padded.
inline uint32_t paddedElement(const SHARED uint8_t *Padded, uint32_t Index,
                              uint32_t Bits) {
  uint32_t First = Index * Bits;
  uint32_t Two = Padded[First / 8] | Padded[(First / 8) + 1] << 8;
  return Two >> First % 8 & ((1U << Bits) - 1);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ASYNC_SWIZZLES_H
