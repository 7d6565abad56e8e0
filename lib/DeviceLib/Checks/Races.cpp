//===- Races.cpp - Which accesses are ordered -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each access of shared memory leaves a stamp: its thread, and that thread's
// time. Synchronisation tells a thread up to which time the accesses of others
// are ordered before its own. An access races with a stamp that is not.
//
// A full vector of times for each thread would not fit, so a warp shares one,
// which has an entry for each warp. Like every shortcut here, that can only
// order more than the program does: it may hide a race, but never invents one.
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "ptx2spv/DeviceLib/Barriers.h"
#include "ptx2spv/DeviceLib/Checks.h"

using namespace ptx2spv;
using namespace ptx2spv::device;
using namespace ptx2spv::device::race;

#define ROUTINE(Result, Name) DEVICE_FUNCTION([[gnu::noinline]] Result, Name)

template <typename T> INLINE static T load(SHARED T *Word) {
  return __scoped_atomic_load_n(Word, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
}

INLINE static uint64_t exchange(SHARED uint64_t *Word, uint64_t New) {
  return __scoped_atomic_exchange_n(Word, New, __ATOMIC_RELAXED,
                                    __MEMORY_SCOPE_WRKGRP);
}

INLINE static void raise(SHARED uint32_t *Word, uint32_t To) {
  if (load(Word) < To)
    __scoped_atomic_fetch_max(Word, To, __ATOMIC_RELAXED,
                              __MEMORY_SCOPE_WRKGRP);
}

namespace {

/// It is one word, so that no thread sees parts of two. An empty one is before
/// everything.
struct Stamp {
  static constexpr unsigned TimeBits = 24, HashBits = 13;

  uint64_t Time : TimeBits;
  uint64_t Thread : ThreadBits;
  uint64_t Site : SiteBits;
  uint64_t Is : 2;
  /// Of the value that was written; 0 if that is not known.
  uint64_t Hash : HashBits;
  /// The write left the value as it was, so its order does not matter.
  uint64_t IsRepeat : 1;

  static Stamp of(uint64_t Word) { return bitCast<Stamp>(Word); }
  uint64_t word() const { return bitCast<uint64_t>(*this); }
  uint32_t warp() const { return Thread / WarpSize; }
  bool is(Strength S) const { return Is == uint32_t(S); }
};

/// One thread's view of its block.
class Observer {
public:
  INLINE Observer(SHARED Block *B, uint32_t Thread)
      : B(B), Thread(Thread), Own(warp(Thread / WarpSize)),
        Self(&Own->Lanes[Thread % WarpSize]) {}

  INLINE SHARED Warp *warp(uint32_t Index) const {
    return (SHARED Warp *)(B + 1) + Index;
  }
  INLINE SHARED Cell *cells() const { return (SHARED Cell *)warp(B->Warps); }

  /// No earlier than what the warp takes to be over.
  INLINE uint32_t now() const {
    return Self->Time = max(Self->Time, load(&Own->Before[Thread / WarpSize]));
  }
  /// Gives a time that is after all the thread's accesses so far. The next
  /// barrier gets a later one now, since the thread may exit before that.
  INLINE uint32_t tick() const {
    uint32_t Time = Self->Time = now() + 1;
    raise(&B->Meeting[Self->BlockMeetings % 2], Time + 1);
    return Time;
  }

  INLINE bool follows(Stamp Other) const {
    uint32_t Before = max(Self->BlockBefore, load(&Own->Before[Other.warp()]));
    if (Other.warp() == Thread / WarpSize) {
      bool IsPartner = Self->Partners >> Other.Thread % WarpSize & 1;
      Before = max(Before,
                   max(Self->WarpBefore, IsPartner ? Self->PartnersBefore : 0));
    }
    return Other.Thread == Thread || Other.Time < Before;
  }

  INLINE bool races(Stamp Mine, Stamp Other) const {
    bool AreStrong = !Mine.is(Strength::Plain) && !Other.is(Strength::Plain);
    bool AreInLockstep =
        Mine.warp() == Other.warp() &&
        (Mine.is(Strength::Volatile) || Other.is(Strength::Volatile));
    return !AreStrong && !AreInLockstep && !Other.IsRepeat && !follows(Other);
  }

  // These give the stamp that the access races with, or 0.
  uint64_t read(SHARED Cell *C, Stamp Mine) const;
  uint64_t write(SHARED Cell *C, Stamp Mine) const;

  SHARED Block *const B;
  const uint32_t Thread;
  SHARED Warp *const Own;
  SHARED Lane *const Self;
};

} // namespace

/// Besides the last read, keeps one that is not ordered before it. One from
/// another warp is best, since it takes more to order that.
INLINE uint64_t Observer::read(SHARED Cell *C, Stamp Mine) const {
  Stamp Last = Stamp::of(exchange(&C->Reads[0], Mine.word()));
  if (!follows(Last)) {
    Stamp Kept = Stamp::of(load(&C->Reads[1]));
    if (Last.warp() != Mine.warp() || Kept.warp() == Mine.warp() ||
        follows(Kept))
      exchange(&C->Reads[1], Last.word());
  }
  uint64_t Written = load(&C->Write);
  return races(Mine, Stamp::of(Written)) ? Written : 0;
}

INLINE uint64_t Observer::write(SHARED Cell *C, Stamp Mine) const {
  uint64_t Old = load(&C->Write);
  do
    Mine.IsRepeat = Mine.Hash && Mine.Hash == Stamp::of(Old).Hash;
  while (!__scoped_atomic_compare_exchange_n(
      &C->Write, &Old, Mine.word(), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
      __MEMORY_SCOPE_WRKGRP));
  if (Mine.IsRepeat)
    return 0;
  // A repeat, too, may come after a write of another value, and undo it.
  Stamp Written = Stamp::of(Old);
  Written.IsRepeat = false;
  uint64_t Other = races(Mine, Written) ? Old : 0;
#pragma nounroll
  for (unsigned I = 0; I != 2; ++I)
    if (uint64_t Read = load(&C->Reads[I]); races(Mine, Stamp::of(Read)))
      Other = Read;
  // The atomics of other threads race with a store that this one has followed.
  if (Mine.is(Strength::Atomic) && Written.is(Strength::Plain) &&
      Written.Time >= Self->BlockBefore)
    exchange(&C->Reads[1], Old);
  return Other;
}

/// A barrier follows this, and then check_begin().
ROUTINE(void, check_clear)
(SHARED uint64_t *State, uint32_t Thread, uint32_t Threads, uint32_t Watched,
 uint32_t CellShift) {
  uint32_t Warps = (Threads + WarpSize - 1) / WarpSize;
  uint32_t Words = stateBytes(Warps, Watched, CellShift) / sizeof(uint64_t);
  uint64_t Sizes = Warps | uint64_t(CellShift) << 32;
  for (uint32_t I = Thread; I < Words; I += Threads)
    State[I] = I ? 0 : Sizes;
}

ROUTINE(void, check_begin)(SHARED Block *B, uint32_t Thread) {
  SHARED Lane *Self = Observer(B, Thread).Self;
  Self->Time = Self->BlockBefore = 1;
}

/// Gives 0, or what race::Found marks.
ROUTINE(uint64_t, check_access)
(SHARED Block *B, uint32_t Thread, uint32_t Place, uint32_t Bytes,
 uint32_t Site, Strength Is, bool Writes, uint32_t Hash) {
  Observer Me(B, Thread);
  uint32_t Time = Me.now();
  if (Place == NoPlace || !Bytes || Time >> Stamp::TimeBits)
    return 0;
  constexpr uint32_t Hashes = (1 << Stamp::HashBits) - 1;
  Stamp Mine = {
      Time, Thread, Site, uint32_t(Is), Hash ? 1 + (Hash % Hashes) : 0, false};
  uint32_t Shift = B->CellShift;
  for (uint32_t I = Place >> Shift; I <= (Place + Bytes - 1) >> Shift; ++I) {
    SHARED Cell *C = Me.cells() + I;
    if (uint64_t Word = Writes ? Me.write(C, Mine) : Me.read(C, Mine))
      return Found | uint64_t(Stamp::of(Word).Site) << SiteShift |
             uint64_t(Stamp::of(Word).Thread) << ThreadShift | I << Shift;
  }
  return 0;
}

// Each meeting has a call before it and one after it. Those of a whole block or
// warp use two words in turn, so that a thread which runs ahead to the next
// meeting tells the others nothing.

ROUTINE(void, check_enter_block)(SHARED Block *B, uint32_t Thread) {
  Observer(B, Thread).tick();
}

ROUTINE(void, check_leave_block)(SHARED Block *B, uint32_t Thread) {
  SHARED Lane *Self = Observer(B, Thread).Self;
  Self->Time = Self->BlockBefore = load(&B->Meeting[Self->BlockMeetings++ % 2]);
  Self->Partners = 0;
}

ROUTINE(void, check_enter_warp)
(SHARED Block *B, uint32_t Thread, uint32_t Lanes) {
  Observer Me(B, Thread);
  if (Lanes == ~0U)
    return raise(&Me.Own->Meeting[Me.Self->WarpMeetings % 2], Me.tick());
  uint32_t Lowest = __builtin_ctz(Lanes | 1U << Thread % WarpSize);
  raise(&Me.Own->PartTime[Lowest], Me.tick());
  __scoped_atomic_fetch_or(&Me.Own->PartLanes[Lowest],
                           Lanes | Me.Self->Partners, __ATOMIC_RELAXED,
                           __MEMORY_SCOPE_WRKGRP);
}

ROUTINE(void, check_leave_warp)
(SHARED Block *B, uint32_t Thread, uint32_t Lanes) {
  Observer Me(B, Thread);
  SHARED Lane *Self = Me.Self;
  if (Lanes == ~0U) {
    Self->Time = Self->WarpBefore =
        load(&Me.Own->Meeting[Self->WarpMeetings++ % 2]);
    Self->Partners = 0;
    return;
  }
  uint32_t Lowest = __builtin_ctz(Lanes | 1U << Thread % WarpSize);
  Self->Time = Self->PartnersBefore = load(&Me.Own->PartTime[Lowest]);
  Self->Partners = load(&Me.Own->PartLanes[Lowest]);
}

ROUTINE(void, check_release)
(SHARED Block *B, uint32_t Thread, uint32_t Channel) {
  Observer Me(B, Thread);
  uint32_t Time = Me.tick();
  for (uint32_t W = 0; W != B->Warps; ++W)
    raise(&Me.warp(W)->Released[Channel],
          W == Thread / WarpSize ? Time : load(&Me.Own->Before[W]));
}

ROUTINE(void, check_acquire)
(SHARED Block *B, uint32_t Thread, uint32_t Channel, bool Succeeded) {
  Observer Me(B, Thread);
  for (uint32_t W = 0; W != (Succeeded ? B->Warps : 0); ++W)
    raise(&Me.Own->Before[W], load(&Me.warp(W)->Released[Channel]));
}

/// The parity of the phase that an mbarrier object is in.
DEVICE_FUNCTION(uint32_t, check_phase)(SHARED uint64_t *Barrier) {
  return load(Barrier) >> mbarrier::Phase & 1;
}
