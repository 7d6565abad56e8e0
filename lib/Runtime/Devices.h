//===- Devices.h - Finding devices ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_DEVICES_H
#define PTX2SPV_LIB_RUNTIME_DEVICES_H

#include "OpenCL.h"
#include "ptx2spv/Runtime/Device.h"

namespace ptx2spv::runtime {

struct FoundDevice {
  cl_device_id Id = nullptr;
  DeviceInfo Info;
};

/// See ContextOptions.
llvm::Expected<FoundDevice> findDevice(llvm::StringRef Platform,
                                       llvm::StringRef Name);

/// What \p Device is and what it can do.
DeviceInfo describe(cl_platform_id Platform, cl_device_id Device);

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_DEVICES_H
