//===- TensorMemory.cpp - Allocating and filling tensor memory ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TensorMemory.h"
#include "Swizzles.h"

using namespace ptx2spv::device;
using namespace ptx2spv::device::tmem;

static uint32_t unitsOf(uint32_t First, uint32_t Columns) {
  return ((1U << Columns / Unit) - 1) << First / Unit;
}

/// \p Taken has a bit for each unit of the \p Capacity that is allocated.
DEVICE_FUNCTION(uint32_t, tensor_memory_allocate)
(SHARED uint32_t *Taken, uint32_t Columns, uint32_t Capacity) {
  if (Columns < Unit || Columns > Capacity)
    return NoRoom;
  for (uint32_t First = 0; First + Columns <= Capacity; First += Unit) {
    uint32_t Wanted = unitsOf(First, Columns);
    uint32_t Old =
        __scoped_atomic_load_n(Taken, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    while (!(Old & Wanted))
      if (__scoped_atomic_compare_exchange_n(Taken, &Old, Old | Wanted, false,
                                             __ATOMIC_ACQUIRE, __ATOMIC_RELAXED,
                                             __MEMORY_SCOPE_WRKGRP))
        return First;
  }
  return NoRoom;
}

DEVICE_FUNCTION(void, tensor_memory_free)
(SHARED uint32_t *Taken, uint32_t Address, uint32_t Columns) {
  __scoped_atomic_fetch_and(Taken, ~unitsOf(Address & ColumnMask, Columns),
                            __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
}

/// Fills \p Columns of every lane from a row of a matrix. \p Sources has a
/// hexadecimal digit for each 32 lanes, which says which 32 rows they get.
/// Elements of fewer \p Bits than 8 are given a byte each.
DEVICE_FUNCTION(bool, tensor_memory_copy)
(SHARED uint32_t *Memory, const SHARED uint8_t *Shared, uint32_t Origin,
 uint32_t To, uint64_t Descriptor, uint32_t Columns, uint32_t Sources,
 uint32_t Bits) {
  MatrixDescriptor From(Descriptor, /*Transposed=*/false);
  if (!From.isSupported())
    return false;
  for (uint32_t Lane = 0; Lane != Lanes; ++Lane) {
    uint32_t Row = ((Sources >> (Lane / 32 * 4) & 15) * 32) + (Lane % 32);
    for (uint32_t Column = 0; Column != Columns; ++Column) {
      const SHARED uint8_t *Chunk =
          Shared + From.offset(Origin, Row, Column / 4 * 16);
      uint32_t Word = 0;
      if (Bits == 8)
        Word = ((const SHARED uint32_t *)Chunk)[Column % 4];
      else
        for (uint32_t I = 0; I != 4; ++I)
          Word |= paddedElement(Chunk, (Column % 4 * 4) + I, Bits)
                  << ((8 * I) + placeInByte(Bits));
      cell(Memory, To, Lane, Column) = Word;
    }
  }
  return true;
}
