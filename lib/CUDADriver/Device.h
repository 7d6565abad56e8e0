//===- Device.h - The one device --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_DEVICE_H
#define PTX2SPV_LIB_CUDADRIVER_DEVICE_H

#include "Entry.h"
#include "Errors.h"
#include "ptx2spv/Runtime/Queue.h"

namespace ptx2spv::cuda {

using runtime::Address;

/// The limits of the GPU that the device passes for.
struct Architecture {
  /// Null if it is older than any that we know.
  static const Architecture *of(unsigned SM);

  static constexpr int WarpSize = 32, BlockThreads = 1024, BlockDepth = 64;
  /// What a block has unless its kernel asks for more.
  static constexpr int DefaultSharedBytes = 48 << 10;

  unsigned Since;
  // Of a multiprocessor.
  int Threads, Blocks, SharedBytes;
  int BlockSharedBytes;

  /// What each block takes beyond its own.
  int reservedSharedBytes() const { return Since >= 80 ? 1 << 10 : 0; }
};

/// All of CUDA's contexts share its one context of the runtime, which gives
/// them one address space.
struct Device {
  using Handle = CUdevice;
  static CUresult resolve(CUdevice Ordinal, bool, std::shared_ptr<Device> &To);

  const runtime::DeviceInfo &info() const { return Runtime.device(); }
  const Architecture &limits() const { return *Architecture::of(SM); }

  runtime::Context Runtime;
  TranslateOptions Options;
  unsigned SM = 89;
  /// As CUDA_LAUNCH_BLOCKING asks.
  bool WaitsForLaunches = false;
};

/// Only after cuInit.
Device &device();

/// Whether this thread is running a host function, which may not call us.
inline thread_local bool IsInHostFunction = false;

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_DEVICE_H
