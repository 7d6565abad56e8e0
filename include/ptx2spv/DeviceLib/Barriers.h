//===- Barriers.h - The state of barriers in shared memory ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_BARRIERS_H
#define PTX2SPV_DEVICELIB_BARRIERS_H

#include <stdint.h>

namespace ptx2spv::device {

/// The fields of an mbarrier object, which is one 64-bit word, by their lowest
/// bit. The state that an arrival returns is the word before it.
namespace mbarrier {
inline constexpr uint64_t CountMask = (1 << 20) - 1;
inline constexpr unsigned Pending = 0;
inline constexpr unsigned Expected = 20;
inline constexpr unsigned Phase = 40;
/// Set for `.layout::v1`, which differs only in reports that are never made.
inline constexpr unsigned Layout = 41;
/// 21 bits and signed. It is highest, so that it carries into nothing.
inline constexpr unsigned Transactions = 43;
} // namespace mbarrier

/// The barrier of a cluster, which starts as zeros. Each block has one, but
/// only the State of the first is used.
struct ClusterBarrier {
  static constexpr uint32_t CountMask = (1 << 15) - 1;
  /// This includes the threads that have exited.
  static constexpr unsigned Arrived = 0;
  static constexpr unsigned Exited = 15;
  static constexpr unsigned Phase = 30;

  uint32_t State;
  /// For each thread, the phase that begins once its last arrival is complete.
  uint8_t Awaited[1024];
};

} // namespace ptx2spv::device

#endif // PTX2SPV_DEVICELIB_BARRIERS_H
