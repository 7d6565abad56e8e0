//===- TensorMemory.h - The cells of tensor memory --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ASYNC_TENSORMEMORY_H
#define PTX2SPV_LIB_DEVICELIB_ASYNC_TENSORMEMORY_H

#include "Device.h"
#include "ptx2spv/DeviceLib/Tensors.h"

namespace ptx2spv::device::tmem {

/// The cell that is \p Lane and \p Column further than \p Address.
inline SHARED uint32_t &cell(SHARED uint32_t *Memory, uint32_t Address,
                             uint32_t Lane, uint32_t Column) {
  return Memory[(((Address & ColumnMask) + Column) * Lanes) +
                (((Address >> LaneShift) + Lane) % Lanes)];
}

/// Where an element of \p Bits starts in a byte of its own.
inline uint32_t placeInByte(uint32_t Bits) { return Bits == 4 ? 2 : 0; }

} // namespace ptx2spv::device::tmem

#endif // PTX2SPV_LIB_DEVICELIB_ASYNC_TENSORMEMORY_H
