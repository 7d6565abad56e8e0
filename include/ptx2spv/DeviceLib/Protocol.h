//===- Protocol.h - What threads post when they meet ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shared by the compiler, which emits the posts, and by the device library,
// which reads them.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_PROTOCOL_H
#define PTX2SPV_DEVICELIB_PROTOCOL_H

#include <stdint.h> // NOLINT(modernize-deprecated-headers): freestanding

namespace ptx2spv {

inline constexpr unsigned WarpSize = 32;

/// Every instruction that makes threads cooperate is built from these. Each
/// takes members, a value and an operand, and gives one result.
enum class MeetingKind : uint8_t {
  // Within a warp. The members are a lane mask, or 0 for the lanes that have
  // come here together.
  Sync,
  /// Gives the value of the lane that the operand names, or 0 if it is absent.
  Shuffle,
  /// Gives the lanes whose value is 1 and not 0.
  Ballot,
  /// Gives the lanes whose value equals the thread's own.
  Match,
  Add,
  Or,
  Xor,
  UnsignedMin,

  // Within a block. The members are a number of threads, or 0 for all, and the
  // operand is the barrier's number.
  Barrier,
  /// A Barrier that gives the sum of the values.
  Count,
  /// Gives 0 only if every thread's value is 0. No instruction has it.
  Any,
  /// Counts at a barrier, without waiting for other warps.
  Arrive,

  /// Lets the other threads run. The operand has the bits of `turn`. The
  /// members
  /// are 1 while the loop is surely working: it has not come back to an
  /// address.
  Yield,
  Exit,
};

/// What is known of one turn of a loop that polls.
namespace turn {
/// The loop may be doing work that ends by itself, and not waiting.
inline constexpr uint32_t MayWork = 1;
/// The last turn changed nothing, nor will any until another thread writes.
inline constexpr uint32_t Stalled = 2;
/// Besides, only a thread of the same block can write what the loop reads.
inline constexpr uint32_t Sealed = 4;
} // namespace turn

/// What may have happened in a round. The first two deny the bits of `turn`.
namespace activity {
inline constexpr uint32_t Moved = turn::Stalled;
inline constexpr uint32_t Open = turn::Sealed;
/// Anything but polling.
inline constexpr uint32_t Progressed = 8;
} // namespace activity

/// The fields of the word that says where a thread waits, and for what.
namespace key {
inline constexpr uint32_t OperandMask = 0x1f;
inline constexpr uint32_t KindShift = 5;
inline constexpr uint32_t KindMask = 0xf << KindShift;
/// Set within a loop that polls.
inline constexpr uint32_t Polling = 1 << 9;
/// Places are numbered in the order in which a warp passes them, from 1.
inline constexpr uint32_t PlaceShift = 10;
} // namespace key

struct WarpState {
  // Written by each lane when it stops. The result replaces the members.
  uint32_t Keys[WarpSize];
  uint32_t Members[WarpSize];
  uint32_t Values[WarpSize];

  /// The lanes that run in the next round.
  uint32_t Runnable;
  uint32_t Live;
  /// The lanes that a barrier has counted and not yet released.
  uint32_t Waiting;
  /// The `activity` of this round.
  uint32_t Activity;
  /// Between these places, lanes no longer wait for one that polls.
  uint32_t FreedFrom;
  uint32_t FreedTo;

  // The warp's arrival at a barrier in this round, if Arrived.
  uint32_t Arrived;
  uint32_t Barrier;
  uint32_t Threads;
  uint32_t Sum;
};

struct BarrierState {
  /// One bit for each warp.
  uint32_t Arrived;
  uint32_t Waiting;
  /// The warps that complete it; 0 for all that are alive.
  uint32_t Needed;
  uint32_t Sum;
};

/// A block is Stuck in a deadlock, or if it only polls once the status is set.
/// One that is Parked goes on in the next pass of a resident grid.
enum class Outcome : uint32_t { Running, Finished, Stuck, Parked };

/// What the blocks of a resident grid tell the host. Each word is one more than
/// the last pass in which that happened to any block.
struct GridProgress {
  uint32_t Parked;
  uint32_t Moved;
};

/// In shared memory, this is followed by one WarpState for each warp.
struct BlockState {
  Outcome State;
  /// The rounds since anything but polling happened.
  uint16_t IdleRounds;
  /// Grows while it only waits, until the block is parked or found to be stuck.
  uint16_t Waited;
  /// One bit for each barrier that some warp has arrived at.
  uint32_t Pending;
  uint32_t Warps;
  BarrierState Barriers[16];
};

} // namespace ptx2spv

#endif // PTX2SPV_DEVICELIB_PROTOCOL_H
