//===- Copies.cpp - Copies of a size known only at run time ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

/// Copies \p Taken bytes, and fills the rest of \p Size with zeros. The
/// addresses are multiples of \p Size, which is 4, 8 or 16.
DEVICE_FUNCTION(void, copy_and_fill)
(SHARED uint32_t *To, const GLOBAL uint32_t *From, uint32_t Size,
 uint32_t Taken) {
  if (Size == 16 && Taken >= 16) {
    using Words = uint32_t __attribute__((ext_vector_type(4)));
    *(SHARED Words *)To = *(const GLOBAL Words *)From;
    return;
  }
  for (uint32_t At = 0; At != Size; At += 4) {
    uint32_t Word = 0;
    if (At + 4 <= Taken)
      Word = From[At / 4];
    else
      for (uint32_t I = At; I < Taken; ++I)
        Word |= uint32_t(((const GLOBAL uint8_t *)From)[I]) << I % 4 * 8;
    To[At / 4] = Word;
  }
}

/// Copies the bytes whose bit in \p Mask is set, in each group of 16.
DEVICE_FUNCTION(void, copy_masked)
(GLOBAL uint8_t *To, const SHARED uint8_t *From, uint32_t Size, uint32_t Mask) {
  for (uint32_t I = 0; I != Size; ++I)
    if (Mask >> I % 16 & 1)
      To[I] = From[I];
}
