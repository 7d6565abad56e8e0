//===- Rounding.h - Rounding modes ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_ROUNDING_H
#define PTX2SPV_DEVICELIB_ROUNDING_H

#include <stdint.h>

namespace ptx2spv {

/// The argument that tells a function of the device library how to round.
enum class Rounding : uint32_t {
  NearestEven,
  NearestAway,
  Zero,
  Down,
  Up,
  /// An inexact result gets an odd last bit. Rounding that again, to at least
  /// two bits fewer, gives what one rounding would have.
  Odd,
  /// Random bits are added to those that are dropped.
  Stochastic,
};

} // namespace ptx2spv

#endif // PTX2SPV_DEVICELIB_ROUNDING_H
