//===- Bits.cpp - Bit searches and permutations ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

/// `fns`: the position of the Offset-th set bit of Mask, counted from Base.
DEVICE_FUNCTION(uint32_t, fns)(uint32_t Mask, uint32_t Base, int32_t Offset) {
  constexpr uint32_t NotFound = ~0U;
  if (Offset == 0)
    return Base < 32 && (Mask >> Base & 1) ? Base : NotFound;
  int32_t Step = Offset > 0 ? 1 : -1;
  for (uint32_t Position = Base; Position < 32; Position += Step) {
    if (Mask >> Position & 1)
      Offset -= Step;
    if (Offset == 0)
      return Position;
  }
  return NotFound;
}
