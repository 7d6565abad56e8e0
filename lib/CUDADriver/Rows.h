//===- Rows.h - What copies and fills have in common ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_ROWS_H
#define PTX2SPV_LIB_CUDADRIVER_ROWS_H

#include "Device.h"

namespace ptx2spv::cuda {

/// Whether a call has `Async` in its name. A GPU's driver lets some others
/// return early too, but programs that race with those would lose more often on
/// a slower device.
enum class Timing { Sync, Async };

/// Each row is a command to the device, which costs more than a loop.
inline bool hostDoesRows(size_t Rows) {
  return Rows > 16 && device().info().IsHost;
}

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_ROWS_H
