//===- Exchange.cpp - Reductions for a block that is together -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every thread calls these, between barriers. The arrays have one element for
// each thread.
//
//===----------------------------------------------------------------------===//

#include "Lanes.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

DEVICE_FUNCTION(void, combine_lanes)
(uint32_t Kind, uint32_t Members, uint32_t Thread,
 const SHARED uint32_t *Values, SHARED uint32_t *Results) {
  uint32_t Lane = Thread % WarpSize;
  if ((Members & -Members) == 1U << Lane)
    combine(MeetingKind(Kind), Members, Values + (Thread - Lane),
            Results + (Thread - Lane));
}

/// The lanes of the thread's warp whose byte among \p Votes is odd.
DEVICE_FUNCTION(uint32_t, count_votes)
(uint32_t Thread, const SHARED uint32_t *Votes) {
  Votes += Thread / WarpSize * 8;
  // The product gathers the lowest bit of each byte in the highest one.
  auto Eight = [&](uint32_t Index) {
    uint32_t Low = Votes[2 * Index] & 0x01010101;
    uint32_t High = Votes[(2 * Index) + 1] & 0x01010101;
    return (Low | High << 4) * 0x01020408 >> 24 << 8 * Index;
  };
  return Eight(0) | Eight(1) | Eight(2) | Eight(3);
}

/// Leaves the sum of each warp in \p Sums.
DEVICE_FUNCTION(void, sum_warps)
(uint32_t Thread, uint32_t Threads, const SHARED uint32_t *Values,
 SHARED uint32_t *Sums) {
  if (Thread % WarpSize != 0)
    return;
  uint32_t Sum = 0;
  for (uint32_t T = Thread; T != min(Thread + WarpSize, Threads); ++T)
    Sum += Values[T];
  Sums[Thread / WarpSize] = Sum;
}

DEVICE_FUNCTION(uint32_t, sum_block)
(uint32_t Threads, const SHARED uint32_t *Sums) {
  uint32_t Sum = 0;
  for (uint32_t Warp = 0; Warp * WarpSize < Threads; ++Warp)
    Sum += Sums[Warp];
  return Sum;
}
