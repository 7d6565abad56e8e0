//===- Descriptors.cpp - The descriptors of wgmma -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Swizzles.h"

using namespace ptx2spv::device;

DEVICE_FUNCTION(uint32_t, matrix_offset)
(uint64_t Descriptor, bool Transposed, uint32_t Line, uint32_t Byte,
 uint32_t Origin) {
  return MatrixDescriptor(Descriptor, Transposed).offset(Origin, Line, Byte);
}

/// The descriptor of the part of a matrix that starts at \p Byte of \p Line.
/// The part's size is a power of two, and it starts at a multiple of that.
DEVICE_FUNCTION(uint64_t, matrix_part)
(uint64_t Descriptor, bool Transposed, uint32_t Line, uint32_t Byte) {
  return Descriptor +
         (MatrixDescriptor(Descriptor, Transposed).distance(Line, Byte) / 16);
}

DEVICE_FUNCTION(Extent, check_matrix)
(uint64_t Descriptor, uint32_t Origin, uint32_t RowBytes, uint32_t Width,
 uint32_t Rows, bool Transposed) {
  return MatrixDescriptor(Descriptor, Transposed)
      .extent(Origin, Rows, RowBytes, Width);
}
