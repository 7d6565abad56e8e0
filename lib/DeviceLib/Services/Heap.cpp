//===- Heap.cpp - malloc and free -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The heap is an array of granules, and a map beside it has two bits for each:
// whether it is taken, and whether it ends an allocation. So every byte can be
// handed out, free neighbours merge by themselves, and all-zero is the empty
// heap. No thread ever waits for another: it claims a run of free granules word
// by word, and gives them back if it meets another thread's claim.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/DeviceLib/Heap.h"
#include "Device.h"

using namespace ptx2spv::device;

namespace {

class HeapMap {
public:
  HeapMap(GLOBAL uint32_t *Words, uint32_t Granules)
      : Words(Words), Granules(Granules) {}

  /// Where the next search starts. Any value is correct.
  GLOBAL uint32_t *hint() const { return Words; }

  /// The first free run of \p Count granules from \p From on; else the end.
  uint32_t findFree(uint32_t From, uint32_t Count) const {
    while (From < Granules && Granules - From >= Count) {
      uint32_t Obstacle = find(Taken, 0, From, From + Count);
      if (Obstacle == From + Count)
        return From;
      From = find(Taken, ~0U, Obstacle, Granules);
    }
    return Granules;
  }

  bool claim(uint32_t Begin, uint32_t End) const {
    for (uint32_t At = Begin; At < End; At = nextWord(At)) {
      uint32_t Wanted = mask(At, End);
      uint32_t Old =
          __atomic_fetch_or(word(Taken, At), Wanted, __ATOMIC_ACQUIRE);
      if (Old & Wanted) {
        __atomic_fetch_and(word(Taken, At), Old | ~Wanted, __ATOMIC_RELAXED);
        clear(Begin, At);
        return false;
      }
    }
    __atomic_fetch_or(word(Last, End - 1), mask(End - 1, End),
                      __ATOMIC_RELAXED);
    return true;
  }

  void release(uint32_t Begin) const {
    uint32_t End = find(Last, 0, Begin, Granules - 1) + 1;
    __atomic_fetch_and(word(Last, End - 1), ~mask(End - 1, End),
                       __ATOMIC_RELAXED);
    clear(Begin, End);
  }

private:
  enum Plane { Taken, Last };

  GLOBAL uint32_t *word(Plane P, uint32_t Granule) const {
    return Words + 1 + Granule / 32 * 2 + P;
  }
  static uint32_t nextWord(uint32_t Granule) { return (Granule | 31) + 1; }
  /// The bits of [Begin, End) that are in the word of \p Begin.
  static uint32_t mask(uint32_t Begin, uint32_t End) {
    return ~0U >> (32 - min(End - Begin, 32U)) << Begin % 32;
  }

  /// The first granule in [Begin, End) whose bit differs from those of \p Skip.
  uint32_t find(Plane P, uint32_t Skip, uint32_t Begin, uint32_t End) const {
    for (uint32_t At = Begin; At < End; At = nextWord(At)) {
      uint32_t Bits = __atomic_load_n(word(P, At), __ATOMIC_RELAXED) ^ Skip;
      if (uint32_t Found = Bits & mask(At, End))
        return At / 32 * 32 + __builtin_ctz(Found);
    }
    return End;
  }

  void clear(uint32_t Begin, uint32_t End) const {
    for (uint32_t At = Begin; At < End; At = nextWord(At))
      __atomic_fetch_and(word(Taken, At), ~mask(At, End), __ATOMIC_RELEASE);
  }

  GLOBAL uint32_t *Words;
  uint32_t Granules;
};

} // namespace

/// The first granule of a new block, or \p Granules if there is no room.
[[gnu::always_inline]] static uint32_t
allocate(GLOBAL uint32_t *Words, uint32_t Granules, uint64_t Bytes) {
  if (Bytes == 0 || Bytes > uint64_t(Granules) * HeapGranule)
    return Granules;
  HeapMap Map(Words, Granules);
  uint32_t Count = (Bytes + HeapGranule - 1) / HeapGranule;
  // Threads that allocate at once start apart, so they seldom collide.
  uint32_t From = __atomic_fetch_add(Map.hint(), Count, __ATOMIC_RELAXED);
  for (;;) {
    uint32_t Begin = Map.findFree(From, Count);
    if (Begin == Granules && From == 0)
      return Granules;
    if (Begin != Granules && Map.claim(Begin, Begin + Count)) {
      if (Begin != From)
        __atomic_store_n(Map.hint(), Begin + Count, __ATOMIC_RELAXED);
      return Begin;
    }
    From = Begin == Granules ? 0 : Begin + 1;
  }
}

DEVICE_FUNCTION(uint64_t, malloc)
(GLOBAL char *Heap, GLOBAL uint32_t *Words, uint32_t Granules, uint64_t Bytes) {
  uint64_t Begin = allocate(Words, Granules, Bytes);
  return Begin == Granules ? 0 : uint64_t((char *)(Heap + Begin * HeapGranule));
}

DEVICE_FUNCTION(void, free)
(GLOBAL char *Heap, GLOBAL uint32_t *Words, uint32_t Granules,
 uint64_t Address) {
  uint64_t Begin = (Address - uint64_t((char *)Heap)) / HeapGranule;
  if (!Address || Begin >= Granules)
    return;
  HeapMap Map(Words, Granules);
  Map.release(Begin);
  __atomic_fetch_min(Map.hint(), uint32_t(Begin), __ATOMIC_RELAXED);
}

static GLOBAL uint8_t *marksOf(GLOBAL char *Heap, uint64_t Granules) {
  return (GLOBAL uint8_t *)Heap + (Granules * CheckedHeapSpread * HeapGranule);
}

DEVICE_FUNCTION(uint64_t, checked_malloc)
(GLOBAL char *Heap, GLOBAL uint32_t *Words, uint32_t Granules, uint64_t Bytes) {
  uint64_t Begin = allocate(Words, Granules, Bytes);
  if (Begin == Granules)
    return 0;
  Begin *= CheckedHeapSpread;
  GLOBAL uint8_t *Marks = marksOf(Heap, Granules) + Begin;
  uint64_t Count = (Bytes + HeapGranule - 1) / HeapGranule;
  for (uint64_t I = 0; I != Count * CheckedHeapSpread; ++I)
    Marks[I] = I < Count ? min(Bytes - (I * HeapGranule), HeapGranule) : 0;
  return uint64_t((char *)(Heap + Begin * HeapGranule));
}

/// The hint stays, so that the block is given out again as late as can be.
DEVICE_FUNCTION(void, checked_free)
(GLOBAL char *Heap, GLOBAL uint32_t *Words, uint32_t Granules,
 uint64_t Address) {
  uint64_t Begin = (Address - uint64_t((char *)Heap)) / HeapGranule;
  if (!Address || Begin / CheckedHeapSpread >= Granules)
    return;
  for (GLOBAL uint8_t *Mark = marksOf(Heap, Granules) + Begin; *Mark; ++Mark)
    *Mark |= FreedMark;
  HeapMap(Words, Granules).release(Begin / CheckedHeapSpread);
}
