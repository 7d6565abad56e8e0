//===- Llvmpipe.h - Workarounds that only Mesa on a CPU gets ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_LLVMPIPE_H
#define PTX2SPV_TRANSFORMS_UTILS_LLVMPIPE_H

#include "ptx2spv/Support/TargetEnv.h"

namespace ptx2spv {

/// Like TargetEnv::has(), for a workaround that would slow other devices down
/// too much. An unknown driver gets it only for a CPU that lacks denormals, as
/// another version of llvmpipe is.
inline bool isLlvmpipeWith(Quirk Q, const TargetEnv &Device) {
  return Device.has(Q) && (Device.RunsOn == DeviceDriver::Llvmpipe ||
                           (Device.CheapBarriers && Device.SoftDenormals));
}

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_LLVMPIPE_H
