//===- Tensors.h - Tensor copies and tensor memory --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the passes tell the routines for tensor maps and for tensor memory.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_TENSORS_H
#define PTX2SPV_DEVICELIB_TENSORS_H

#include <stdint.h>

namespace ptx2spv::device {

/// Which rows of a tensor a copy takes.
enum class TensorMode : uint32_t { Tile, FourRows, Im2col };

enum class TensorReduction : uint32_t { Add, Min, Max, Inc, Dec, And, Or, Xor };

/// Tensor memory is an array of words in shared memory, column by column. An
/// address has the lane in its high half and the column in its low one.
namespace tmem {
inline constexpr unsigned Lanes = 128;
inline constexpr unsigned MaxColumns = 512;
/// Columns are allocated in multiples of this.
inline constexpr unsigned Unit = 32;
inline constexpr unsigned LaneShift = 16;
inline constexpr uint32_t ColumnMask = (1 << LaneShift) - 1;
inline constexpr uint32_t NoRoom = ~0U;

/// The modifiers of `tcgen05.mma`.
enum ProductFlags : uint32_t {
  ForPair = 1,
  AInTensorMemory = 2,
  WeightStationary = 4,
  Sparse = 8,
  /// Each row of A has four scale factors, in place of its kind's one or two.
  FourScales = 16,
};
} // namespace tmem

} // namespace ptx2spv::device

#endif // PTX2SPV_DEVICELIB_TENSORS_H
