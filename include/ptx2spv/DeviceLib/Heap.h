//===- Heap.h - The sizes of the heap and its map ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_HEAP_H
#define PTX2SPV_DEVICELIB_HEAP_H

#include <stdint.h>

namespace ptx2spv::device {

/// The unit and the alignment of allocations, in bytes.
inline constexpr uint64_t HeapGranule = 16;
inline constexpr uint64_t MaxHeapGranules = uint64_t(1) << 31;

/// The 32-bit words of the map: a hint, and two bits for each granule.
constexpr uint64_t heapMapWords(uint64_t Granules) {
  return 1 + (Granules + 31) / 32 * 2;
}

/// With the checker, each block is twice as far into the heap as it would be,
/// so a gap follows it and the heap holds no less. After that comes a *mark*
/// for each granule: how many of its bytes a block has, or had if it is Freed.
inline constexpr uint64_t CheckedHeapSpread = 2;
inline constexpr uint8_t FreedMark = 0x80;

/// Without the map.
constexpr uint64_t heapBytes(uint64_t Granules, bool IsChecked) {
  return Granules *
         (IsChecked ? CheckedHeapSpread * (HeapGranule + 1) : HeapGranule);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_DEVICELIB_HEAP_H
