//===- Exchange.cpp - Reductions for a block that is together -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every thread calls these, between barriers. The arrays have one word for each
// thread.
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
