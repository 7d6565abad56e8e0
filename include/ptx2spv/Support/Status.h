//===- Status.h - Why a thread stopped early --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_STATUS_H
#define PTX2SPV_SUPPORT_STATUS_H

#include <stdint.h> // NOLINT(modernize-deprecated-headers): freestanding

namespace ptx2spv {

/// The values of the status variable. They are part of the kernel ABI.
enum class Status : uint32_t {
  Ok = 0,
  Trap = 1,
  Breakpoint = 2,
  Assertion = 3,
  Deadlock = 4,
  StackOverflow = 5,
  InvalidCall = 6,
  MissingSharedSize = 7,
  OutsideSurface = 8,
  AnisotropicFetch = 9,
  NotResident = 10,
  GridDeadlock = 11,
  UnsupportedDescriptor = 12,
  NoTensorMemory = 13,
  // Only with the checker.
  IllegalAddress = 14,
  MisalignedAddress = 15,
  Race = 16,
};

/// The 32-bit module variable that holds the first Status other than Ok.
inline constexpr char StatusVariable[] = "__ptx2spv_status";

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_STATUS_H
