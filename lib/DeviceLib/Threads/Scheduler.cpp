//===- Scheduler.cpp - Who runs next in a resumable kernel ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// After each round, every thread has posted the meeting that it waits at. Then
// the first lane of each warp completes the meetings within its warp, and after
// a barrier the first thread completes the block's barriers. Each step has one
// writer, so there are no atomics, and the work is constant for each thread.
//
//===----------------------------------------------------------------------===//

#include "Lanes.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

using Warp = SHARED WarpState;
using Block = SHARED BlockState;
using StatusWord = GLOBAL uint32_t;

/// For how many rounds of nothing but polling lanes wait for one that polls,
/// and for one whose loop may be doing work.
static constexpr uint32_t ShortPatience = 4;
static constexpr uint32_t LongPatience = 4096;

/// For how many rounds of nothing but polling a resident block keeps its turn,
/// unless all its loops are stalled.
static constexpr uint32_t Quantum = 64;

static Warp &warpOf(Block &B, uint32_t Index) {
  return reinterpret_cast<Warp *>(&B + 1)[Index];
}

static MeetingKind kindOf(uint32_t Key) {
  return MeetingKind((Key & key::KindMask) >> key::KindShift);
}

static uint32_t placeOf(uint32_t Key) { return Key >> key::PlaceShift; }
static uint32_t progressAt(uint32_t Key) {
  return Key & key::Polling ? 0 : activity::Progressed;
}

/// The lanes that have the members of lane \p Like, and its key in \p Bits.
static uint32_t lanesLike(Warp &W, uint32_t Like, uint32_t Bits) {
  uint32_t Key = W.Keys[Like];
  uint32_t Members = W.Members[Like];
  return lanesWhere([&](uint32_t L) {
    return (((W.Keys[L] ^ Key) & Bits) | (W.Members[L] ^ Members)) == 0;
  });
}

static uint32_t earliestPlace(Warp &W, uint32_t Lanes) {
  uint32_t Place = ~0U;
  forEach(Lanes, [&](uint32_t L) { Place = min(Place, placeOf(W.Keys[L])); });
  return Place;
}

/// Gives the results of a meeting within a warp, and lets its lanes run.
static void complete(Warp &W, uint32_t Lanes) {
  uint32_t Key = W.Keys[first(Lanes)];
  MeetingKind Kind = kindOf(Key);
  if (Kind == MeetingKind::Shuffle)
    forEach(Lanes, [&](uint32_t L) {
      // A lane that is absent, has exited or is elsewhere has posted nothing.
      uint32_t Source = W.Keys[L] & key::OperandMask;
      bool IsHere =
          (Lanes >> Source & 1) || placeOf(W.Keys[Source]) == placeOf(Key);
      W.Members[L] = IsHere ? W.Values[Source] : 0;
    });
  else if (Kind != MeetingKind::Sync)
    combine(Kind, Lanes, W.Values, W.Members);
  W.Runnable |= Lanes;
  W.Activity |= progressAt(Key);
}

/// The whole warp is at a barrier: tells the block.
static void arrive(Warp &W) {
  uint32_t Lanes = W.Live;
  uint32_t Key = W.Keys[first(Lanes)];
  uint32_t Passing = Lanes & lanesWhere([&](uint32_t L) {
                       return kindOf(W.Keys[L]) == MeetingKind::Arrive;
                     });
  uint32_t Sum = 0;
  if (kindOf(Key) == MeetingKind::Count)
    forEach(Lanes, [&](uint32_t L) { Sum += W.Values[L]; });
  W.Arrived = 1;
  W.Barrier = Key & key::OperandMask;
  W.Threads = W.Members[first(Lanes)];
  W.Sum = Sum;
  W.Runnable = Passing;
  W.Waiting = Lanes & ~Passing;
  W.Activity |= progressAt(Key);
}

static uint32_t lanesAt(Warp &W, uint32_t Place) {
  return lanesWhere([&](uint32_t L) { return placeOf(W.Keys[L]) == Place; });
}

static uint32_t lanesPast(Warp &W, uint32_t Place) {
  return lanesWhere([&](uint32_t L) { return placeOf(W.Keys[L]) > Place; });
}

/// The lanes at convergent meetings that go on without those that poll, which
/// may be waiting for them. Each time that patience runs out, one more place is
/// freed for good. So the holder of a lock is held up only once, and lanes
/// still come together after the last place that had to be freed.
static uint32_t overtaking(Warp &W, uint32_t Convergent, uint32_t Polling,
                           uint32_t IdleRounds) {
  uint32_t Poll = earliestPlace(W, Polling);
  uint32_t Held = Convergent & lanesPast(W, Poll);
  if (!Held)
    return 0;
  bool MayBeWorking = W.Keys[first(Polling & lanesAt(W, Poll))] & turn::MayWork;
  uint32_t Beyond = Held & lanesPast(W, Poll < W.FreedFrom ? 0 : W.FreedTo);
  uint32_t Unfreed = earliestPlace(W, Beyond);
  // The warp that is held soonest after the poll gives up first. It may have
  // the lock that another waits for, whose held lanes are past its section.
  uint32_t Delay = Beyond ? Unfreed - Poll - 1 : 0;
  if (IdleRounds < (MayBeWorking ? LongPatience
                                 : min(ShortPatience + Delay, LongPatience))) {
    uint32_t Next = earliestPlace(W, Held | (W.Runnable & ~Polling));
    return Poll >= W.FreedFrom && Next <= W.FreedTo ? Held & lanesAt(W, Next)
                                                    : 0;
  }
  if (!Beyond)
    return Held;
  W.FreedFrom = min(W.FreedFrom, Poll);
  W.FreedTo = Unfreed;
  W.Activity |= activity::Progressed;
  return Held & lanesAt(W, W.FreedTo);
}

/// The lanes at convergent meetings that may go on: those at the earliest
/// place, unless a running lane may still join them.
static uint32_t converged(Warp &W, uint32_t Convergent, uint32_t Polling,
                          uint32_t IdleRounds) {
  uint32_t Front = earliestPlace(W, Convergent | W.Runnable);
  return (Convergent & lanesAt(W, Front)) |
         (Polling ? overtaking(W, Convergent, Polling, IdleRounds) : 0);
}

/// The usual round, in which all 32 lanes have run to one place. If they exit
/// there or wait only for each other, this does what scheduleWarp() would, in
/// loops that a device can vectorise.
static bool scheduleInStep(Warp &W) {
  if (W.Runnable != ~0U)
    return false;
  uint32_t Key = W.Keys[0], Members = W.Members[0];
  MeetingKind Kind = kindOf(Key);
  uint32_t OtherKeys = 0, OtherMembers = 0;
  for (uint32_t L = 0; L != WarpSize; ++L) {
    OtherKeys |= W.Keys[L] ^ Key;
    OtherMembers |= W.Members[L] ^ Members;
  }
  if (OtherKeys & ~key::OperandMask ||
      (Kind != MeetingKind::Exit &&
       (OtherMembers || Kind > MeetingKind::Ballot)))
    return false;

  W.Activity = progressAt(Key) | activity::Moved | activity::Open;
  if (Kind == MeetingKind::Exit)
    W.Runnable = W.Live = 0;
  if (Kind == MeetingKind::Shuffle)
    for (uint32_t L = 0; L != WarpSize; ++L)
      W.Members[L] = W.Values[W.Keys[L] & key::OperandMask];
  if (Kind == MeetingKind::Ballot) {
    uint32_t Votes = 0;
    for (uint32_t L = 0; L != WarpSize; ++L)
      Votes |= W.Values[L] << L;
    for (uint32_t L = 0; L != WarpSize; ++L)
      W.Members[L] = Votes;
  }
  return true;
}

__attribute__((noinline)) static void scheduleWarp(Warp &W, uint32_t Awaited,
                                                   uint32_t IdleRounds) {
  if (scheduleInStep(W))
    return;
  uint32_t Exited = W.Live & lanesWhere([&](uint32_t L) {
                      return kindOf(W.Keys[L]) == MeetingKind::Exit;
                    });
  uint32_t Live = W.Live &= ~Exited;
  uint32_t Ran = W.Runnable;
  W.Activity = Exited ? activity::Progressed : 0;
  W.Runnable = 0;

  uint32_t Convergent = 0;
  uint32_t Polling = 0;
  uint32_t AtBarrier = 0;
  for (uint32_t Rest = Live & ~W.Waiting; Rest;) {
    uint32_t Lane = first(Rest);
    uint32_t Members = W.Members[Lane];
    MeetingKind Kind = kindOf(W.Keys[Lane]);
    uint32_t Lanes = Rest & lanesLike(W, Lane, key::KindMask);
    Rest &= ~Lanes;
    // No lane overtakes a search. But that is no progress, since a loop around
    // it may be a wait.
    if (Kind == MeetingKind::Yield && Members)
      W.Runnable |= Lanes;
    else if (Kind == MeetingKind::Yield)
      Polling |= Lanes;
    else if (Kind >= MeetingKind::Barrier)
      AtBarrier |= Lanes;
    else if (!Members)
      Convergent |= Lanes;
    else if (!(Members & (Live | Awaited) & ~Lanes))
      complete(W, Lanes);
  }
  W.Runnable |= Polling;
  // Lanes at a convergent meeting go on sooner or later.
  uint32_t Stalls = Ran != Polling || Convergent ? 0 : ~0U;
  forEach(Stalls & Polling, [&](uint32_t L) { Stalls &= W.Keys[L]; });
  W.Activity |= ~Stalls & (activity::Moved | activity::Open);

  if (Live && AtBarrier == Live &&
      !(Live & ~lanesLike(W, first(Live), key::OperandMask)))
    arrive(W);
  if (!Convergent)
    return;
  // While lanes keep leaving a loop, the others may soon follow.
  if (Polling && Ran & lanesWhere([&](uint32_t L) {
                   return !(W.Keys[L] & key::Polling);
                 })) {
    W.Activity |= activity::Progressed;
    IdleRounds = 0;
  }
  for (uint32_t Rest = converged(W, Convergent, Polling, IdleRounds); Rest;) {
    uint32_t Lanes = Rest & lanesLike(W, first(Rest), ~key::OperandMask);
    Rest &= ~Lanes;
    complete(W, Lanes);
  }
}

/// Lets the warps that wait at a barrier run, and resets it.
static bool release(Block &B, uint32_t Number) {
  SHARED BarrierState &Barrier = B.Barriers[Number];
  forEach(Barrier.Waiting, [&](uint32_t Index) {
    Warp &W = warpOf(B, Index);
    if (kindOf(W.Keys[first(W.Waiting)]) == MeetingKind::Count)
      forEach(W.Waiting, [&](uint32_t L) { W.Members[L] = Barrier.Sum; });
    W.Runnable |= W.Waiting;
    W.Waiting = 0;
  });
  B.Pending &= ~(1U << Number);
  return Barrier.Waiting;
}

/// Counts one warp at its barrier; true if that released any.
static bool countArrival(Block &B, uint32_t Index) {
  Warp &W = warpOf(B, Index);
  SHARED BarrierState &Barrier = B.Barriers[W.Barrier];
  if (!(B.Pending & (1U << W.Barrier)))
    Barrier.Arrived = Barrier.Waiting = Barrier.Sum = 0;
  B.Pending |= 1U << W.Barrier;
  Barrier.Arrived |= 1U << Index;
  Barrier.Waiting |= uint32_t(W.Waiting != 0) << Index;
  Barrier.Sum += W.Sum;
  Barrier.Needed = (W.Threads + WarpSize - 1) / WarpSize;
  W.Arrived = 0;
  return Barrier.Needed == uint32_t(__builtin_popcount(Barrier.Arrived)) &&
         release(B, W.Barrier);
}

/// Gives the `activity` of the round.
__attribute__((noinline)) static uint32_t scheduleBlock(Block &B,
                                                        StatusWord *Status) {
  uint32_t Exited = 0;
  uint32_t Alive = 0;
  bool Moves = false;
  uint32_t Activity = 0;
  for (uint32_t Index = 0; Index != B.Warps; ++Index) {
    Warp &W = warpOf(B, Index);
    if (W.Arrived)
      Moves |= countArrival(B, Index);
    Alive |= uint32_t(W.Live != 0) << Index;
    Exited |= uint32_t(W.Live == 0) << Index;
    Moves |= W.Runnable != 0;
    Activity |= W.Activity;
    W.Activity = 0;
  }

  forEach(B.Pending, [&](uint32_t Number) {
    SHARED BarrierState &Barrier = B.Barriers[Number];
    if (!Barrier.Needed && !(Alive & ~Barrier.Arrived))
      Moves |= release(B, Number);
  });
  // A count does not say which warps it means. Those that have exited are taken
  // to be among them only when no other warp can come.
  bool MayCome = Moves && Activity & activity::Open;
  forEach(B.Pending, [&](uint32_t Number) {
    SHARED BarrierState &Barrier = B.Barriers[Number];
    if (!MayCome && Barrier.Needed &&
        uint32_t(__builtin_popcount(Barrier.Arrived | Exited)) >=
            Barrier.Needed)
      Moves |= MayCome = release(B, Number);
  });

  B.IdleRounds = Activity & activity::Progressed
                     ? 0
                     : min(B.IdleRounds + 1U, LongPatience);
  if (!Moves)
    B.State = Alive ? Outcome::Stuck : Outcome::Finished;
  // A trap ends the whole grid on a GPU, so nothing may wait for its thread.
  else if (B.IdleRounds >= ShortPatience &&
           __atomic_load_n(Status, __ATOMIC_RELAXED))
    B.State = Outcome::Stuck;
  return Activity;
}

/// Ends a round of a block that runs until it is done.
static void endRound(Block &B, StatusWord *Status) {
  B.Waited = scheduleBlock(B, Status) & activity::Open ? 0 : B.Waited + 1;
  if (B.Waited == ShortPatience)
    B.State = Outcome::Stuck;
}

/// Most calls find the word set, and then do not contend for it.
static void announce(GLOBAL uint32_t *Word, uint64_t Pass) {
  if (__atomic_load_n(Word, __ATOMIC_RELAXED) != uint32_t(Pass + 1))
    __atomic_store_n(Word, uint32_t(Pass + 1), __ATOMIC_RELAXED);
}

static void startWarp(Warp &W, uint32_t Existing) {
  W.Runnable = W.Live = Existing;
  W.Waiting = W.Arrived = W.FreedTo = 0;
  W.FreedFrom = ~0U;
}

static void startBlock(Block &B, uint32_t Threads) {
  B.State = Outcome::Running;
  B.IdleRounds = B.Waited = B.Pending = 0;
  B.Warps = (Threads + WarpSize - 1) / WarpSize;
}

DEVICE_FUNCTION(void, start_thread)
(Block *B, uint32_t Thread, uint32_t Threads) {
  Warp &W = warpOf(*B, Thread / WarpSize);
  uint32_t Lane = Thread % WarpSize;
  // The scheduler reads every lane, so those that do not exist are set too.
  uint32_t Existing = existingLanes(Thread / WarpSize, Threads);
  W.Keys[Lane] = W.Members[Lane] = 0;
  if (Lane != 0)
    return;
  forEach(~Existing, [&](uint32_t L) { W.Keys[L] = W.Members[L] = 0; });
  startWarp(W, Existing);
  if (Thread == 0)
    startBlock(*B, Threads);
}

/// Starts or resumes a thread of a resident grid.
DEVICE_FUNCTION(void, start_pass)
(Block *B, uint32_t Thread, uint32_t Threads, uint64_t Pass) {
  if (Pass == 0)
    __ptx2spv_start_thread(B, Thread, Threads);
  else if (Thread == 0 && B->State == Outcome::Parked)
    B->State = Outcome::Running;
}

DEVICE_FUNCTION(bool, is_runnable)(Block *B, uint32_t Thread) {
  return (warpOf(*B, Thread / WarpSize).Runnable >> (Thread % WarpSize)) & 1;
}

DEVICE_FUNCTION(SHARED uint32_t *, mailbox_of)(Block *B, uint32_t Thread) {
  return &warpOf(*B, Thread / WarpSize).Keys[Thread % WarpSize];
}

/// Meetings wait for the first \p Awaited threads even after they have
/// returned.
DEVICE_FUNCTION(void, schedule_warp)(Block *B, uint32_t Thread,
                                     uint32_t Awaited) {
  uint32_t Index = Thread / WarpSize;
  Warp &W = warpOf(*B, Index);
  // Nothing has changed in a warp of which no lane ran.
  if (Thread % WarpSize == 0 && W.Runnable)
    scheduleWarp(W, Awaited ? existingLanes(Index, Awaited) : 0, B->IdleRounds);
}

DEVICE_FUNCTION(void, schedule_block)(Block *B, uint32_t Thread,
                                      StatusWord *Status) {
  if (Thread == 0)
    endRound(*B, Status);
}

/// The same in a resident grid, where a block that only polls makes way.
DEVICE_FUNCTION(void, schedule_or_park)
(Block *B, uint32_t Thread, StatusWord *Status, GLOBAL GridProgress *Grid,
 uint64_t Pass) {
  if (Thread != 0)
    return;
  uint32_t Activity = scheduleBlock(*B, Status);
  bool Moved = Activity & activity::Moved;
  if (Moved)
    announce(&Grid->Moved, Pass);
  B->Waited = Activity & activity::Progressed
                  ? 0
                  : B->Waited + (Moved ? 1 : Quantum / 2);
  if (B->State != Outcome::Running || B->Waited < Quantum)
    return;
  B->Waited = 0;
  B->State = Outcome::Parked;
  announce(&Grid->Parked, Pass);
}

// For one work-item that runs every thread.

DEVICE_FUNCTION(void, start_block)(Block *B, uint32_t Threads) {
  startBlock(*B, Threads);
  for (uint32_t Index = 0; Index != B->Warps; ++Index) {
    Warp &W = warpOf(*B, Index);
    for (uint32_t Lane = 0; Lane != WarpSize; ++Lane)
      W.Keys[Lane] = W.Members[Lane] = 0;
    startWarp(W, existingLanes(Index, Threads));
  }
}

DEVICE_FUNCTION(uint32_t, runnable_lanes)(Block *B, uint32_t Index) {
  return warpOf(*B, Index).Runnable;
}

/// Which warp runs after \p Index has, in this round or a later one. Negative
/// once the block is no longer running.
DEVICE_FUNCTION(int32_t, next_warp)
(Block *B, uint32_t Index, uint32_t Awaited, StatusWord *Status) {
  __ptx2spv_schedule_warp(B, Index * WarpSize, Awaited);
  do {
    if (++Index == B->Warps) {
      endRound(*B, Status);
      if (B->State != Outcome::Running)
        return -1;
      Index = 0;
    }
  } while (!warpOf(*B, Index).Runnable);
  return int32_t(Index);
}
