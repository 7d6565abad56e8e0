//===- Devices.h - Finding and starting devices -----------------*- C++ -*-===//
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

/// The private memory that the threads of one block may have together, on a CPU
/// device that has \p Idle as a queue.
uint64_t privateBytesOfBlock(const DeviceInfo &Info, cl_command_queue Idle);

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_DEVICES_H
