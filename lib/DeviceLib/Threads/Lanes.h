//===- Lanes.h - Arithmetic across the lanes of a warp ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_THREADS_LANES_H
#define PTX2SPV_LIB_DEVICELIB_THREADS_LANES_H

#include "Device.h"
#include "ptx2spv/DeviceLib/Protocol.h"

namespace ptx2spv::device {

/// The lowest of \p Lanes, which must not be empty.
inline uint32_t first(uint32_t Lanes) { return __builtin_ctz(Lanes); }

/// The lanes of warp \p Warp in a block of \p Threads.
inline uint32_t existingLanes(uint32_t Warp, uint32_t Threads) {
  return ~0U >> (WarpSize - min(Threads - Warp * WarpSize, WarpSize));
}

/// Calls \p Visit for each set bit.
template <typename Fn> void forEach(uint32_t Bits, Fn Visit) {
  for (; Bits; Bits &= Bits - 1)
    Visit(first(Bits));
}

/// The lanes for which \p Holds. It looks at all of them, so that the device's
/// compiler can use vectors.
template <typename Fn> uint32_t lanesWhere(Fn Holds) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 0; Lane != WarpSize; ++Lane)
    Lanes |= uint32_t(Holds(Lane)) << Lane;
  return Lanes;
}

/// Gives each of \p Members the result of a Ballot, a Match or a reduction.
inline void combine(MeetingKind Kind, uint32_t Members,
                    const SHARED uint32_t *Values, SHARED uint32_t *Results) {
  if (Kind == MeetingKind::Match) {
    while (Members) {
      uint32_t Value = Values[first(Members)];
      uint32_t Peers = 0;
      forEach(Members,
              [&](uint32_t L) { Peers |= uint32_t(Values[L] == Value) << L; });
      forEach(Peers, [&](uint32_t L) { Results[L] = Peers; });
      Members &= ~Peers;
    }
    return;
  }

  uint32_t Result = Kind == MeetingKind::UnsignedMin ? ~0U : 0;
  forEach(Members, [&](uint32_t L) {
    uint32_t Value = Values[L];
    if (Kind == MeetingKind::Ballot)
      Result |= Value << L;
    else if (Kind == MeetingKind::Add)
      Result += Value;
    else if (Kind == MeetingKind::Or)
      Result |= Value;
    else if (Kind == MeetingKind::Xor)
      Result ^= Value;
    else
      Result = min(Result, Value);
  });
  forEach(Members, [&](uint32_t L) { Results[L] = Result; });
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_THREADS_LANES_H
