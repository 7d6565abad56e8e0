//===- Output.h - What kernels leave for the host to print ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With the context ABI, a kernel copies the format and the arguments of a
// printf to a buffer, and the host formats them. docs/abi.md has the layout.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_OUTPUT_H
#define PTX2SPV_DEVICELIB_OUTPUT_H

#include <stdint.h>

namespace ptx2spv::device {

/// The records follow it.
struct OutputHeader {
  /// The bytes that threads have asked for, which may be more than Capacity.
  uint32_t Used;
  /// A multiple of 4.
  uint32_t Capacity;
  /// The records that did not fit.
  uint32_t Lost;
};

/// A record starts with its size, a multiple of 4, and then its kind. A size of
/// 0 ends the records.
enum class RecordKind : uint32_t { Printf = 1, Assertion, Finding };

/// How much of each string an assertion shows.
inline constexpr int32_t MaxAssertionText = 1000;

} // namespace ptx2spv::device

#endif // PTX2SPV_DEVICELIB_OUTPUT_H
