//===- Ranges.cpp - Whether memory is allocated ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "ptx2spv/DeviceLib/Checks.h"
#include "ptx2spv/DeviceLib/Heap.h"

using namespace ptx2spv::device;

INLINE static const GLOBAL uint8_t *marksOf(Range Heap) {
  return (const GLOBAL uint8_t *)(Heap.Start + Heap.Size);
}

INLINE static bool holds(Range R, uint64_t Address, uint64_t Bytes) {
  uint64_t Offset = Address - R.Start;
  bool Holds = (Offset < R.Size) & (Bytes <= R.Size - Offset);
  uint64_t End = R.IsHeap && Holds ? Offset + Bytes : 0;
  for (uint64_t At = Offset & -HeapGranule; At < End; At += HeapGranule) {
    uint8_t Mark = marksOf(R)[At / HeapGranule];
    Holds &= (Mark < FreedMark) & (Mark >= min(End - At, HeapGranule));
  }
  return Holds;
}

/// Whether a block of a heap starts at \p Address.
INLINE static bool startsBlock(Range R, uint64_t Address) {
  return R.IsHeap && (Address - R.Start) % HeapGranule == 0 &&
         holds(R, Address, 1) && !holds(R, Address - HeapGranule, 1);
}

INLINE static Range find(const GLOBAL RangeTable *Table, uint64_t Address) {
  const auto *First = (const GLOBAL Range *)(Table + 1);
  uint64_t Index = 0;
  for (uint64_t Count = Table->Count; Count > 1; Count -= Count / 2)
    Index += First[Index + Count / 2].Start <= Address ? Count / 2 : 0;
  return {First[Index].Start, First[Index].Size, First[Index].IsHeap};
}

/// For a device without addresses, where a kernel lists its own few ranges.
INLINE static Range find(const SHARED RangeTable *Table, uint64_t Address) {
  const auto *First = (const SHARED Range *)(Table + 1);
  uint64_t Index = 0;
  for (uint64_t I = 0; I != Table->Count; ++I)
    Index = Address - First[I].Start < First[I].Size ? I : Index;
  return {First[Index].Start, First[Index].Size, First[Index].IsHeap};
}

// A kernel may have hundreds of these, which take a driver minutes if inlined.

DEVICE_FUNCTION([[gnu::noinline]] bool, check_table_holds)
(const GLOBAL RangeTable *Table, uint64_t Address, uint64_t Bytes) {
  return holds(find(Table, Address), Address, Bytes);
}

DEVICE_FUNCTION([[gnu::noinline]] bool, check_list_holds)
(const SHARED RangeTable *List, uint64_t Address, uint64_t Bytes) {
  return holds(find(List, Address), Address, Bytes);
}

DEVICE_FUNCTION(bool, check_table_has_block)
(const GLOBAL RangeTable *Table, uint64_t Address) {
  return startsBlock(find(Table, Address), Address);
}

DEVICE_FUNCTION(bool, check_list_has_block)
(const SHARED RangeTable *List, uint64_t Address) {
  return startsBlock(find(List, Address), Address);
}
