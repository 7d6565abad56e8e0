//===- Checks.h - What checked kernels share with the host ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With `--check`, a kernel looks addresses up in a table of the host's, and
// posts what it finds as a record of its output. docs/checker-design.md has the
// whole.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_CHECKS_H
#define PTX2SPV_DEVICELIB_CHECKS_H

#include "ptx2spv/DeviceLib/Protocol.h"

namespace ptx2spv::device {

/// The high halves of the generic addresses that are not global.
inline constexpr uint32_t SharedWindow = 0x7f700003, LocalWindow = 0x7f700005,
                          ParameterWindow = 0x7f700065;

/// Memory that kernels may access.
struct Range {
  uint64_t Start;
  uint64_t Size;
  /// If this is not 0, its marks follow it, and say which bytes are allocated.
  uint64_t IsHeap;
};

/// The ranges follow it, sorted by their starts. The first is empty and at 0.
struct RangeTable {
  uint64_t Count;
};

/// The number by which a record says what a thread did. Its low half is an
/// index into the kernel's sites.
namespace finding {
/// The size of an access, where the site does not have it.
inline constexpr unsigned BytesShift = 32;
/// An access whose only fault is its alignment, where the host cannot tell.
inline constexpr uint64_t IsInside = uint64_t(1) << 30;
/// The record's address is then a `race`.
inline constexpr uint64_t IsRace = uint64_t(1) << 31;
} // namespace finding

/// An earlier access that a thread has raced with. The low half is a place in
/// the block's shared variables, which are counted as if they had no gaps.
namespace race {
inline constexpr unsigned ThreadShift = 32, ThreadBits = 10;
inline constexpr unsigned SiteShift = 42, SiteBits = 14;
/// It stands for all later ones too.
inline constexpr uint32_t UnknownSite = (1 << SiteBits) - 1;
inline constexpr uint64_t Found = uint64_t(1) << 63;
inline constexpr uint32_t NoPlace = ~0U;

/// How an access takes part in races.
enum class Strength : uint32_t { Plain, Volatile, Atomic };

/// What threads release to and acquire from: the numbered barriers, all that is
/// outside the block, and then words of shared memory, which share the rest.
inline constexpr uint32_t OutsideChannel = 16, FirstWordChannel = 17,
                          Channels = 64;

// Times count a thread's synchronisations. Each `Before` is a time before which
// accesses are ordered ahead of the thread's own.

struct Lane {
  uint32_t Time;
  uint32_t BlockBefore;
  uint32_t WarpBefore;
  /// For the lanes that it has met apart from the rest of the warp.
  uint32_t PartnersBefore;
  uint32_t Partners;
  /// The meetings of all the block, and of all the warp, that it has passed.
  uint32_t BlockMeetings;
  uint32_t WarpMeetings;
};

struct Warp {
  /// For the accesses of each warp, from what any lane has acquired.
  uint32_t Before[WarpSize];
  /// The warp's entry in each channel.
  uint32_t Released[Channels];
  /// Meetings of all lanes use these in turn.
  uint32_t Meeting[2];
  /// Meetings of some lanes use those of the lowest.
  uint32_t PartTime[WarpSize];
  uint32_t PartLanes[WarpSize];
  Lane Lanes[WarpSize];
};

/// The last write of some bytes, and two of their reads.
struct Cell {
  uint64_t Write;
  uint64_t Reads[2];
};

/// It follows dynamic shared memory. The warps follow it, and then the cells.
struct Block {
  uint32_t Warps;
  /// The logarithm of the bytes that a cell is for.
  uint32_t CellShift;
  /// Barriers use these in turn.
  uint32_t Meeting[2];
};

/// What all that takes, for \p Watched bytes of shared variables.
constexpr uint64_t stateBytes(uint32_t Warps, uint64_t Watched,
                              uint32_t CellShift) {
  return sizeof(Block) + (Warps * sizeof(Warp)) +
         (((Watched >> CellShift) + 1) * sizeof(Cell));
}
} // namespace race

} // namespace ptx2spv::device

#endif // PTX2SPV_DEVICELIB_CHECKS_H
