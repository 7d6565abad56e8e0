//===- Device.h - The OpenCL devices that take SPIR-V -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_DEVICE_H
#define PTX2SPV_RUNTIME_DEVICE_H

#include "ptx2spv/Support/NameTable.h"
#include "ptx2spv/Support/TargetEnv.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSet.h"
#include <string>
#include <vector>

namespace ptx2spv::runtime {

/// The ways in which OpenCL gives memory to a kernel.
enum class MemoryKind {
  /// Shared virtual memory.
  SVM,
  /// Intel's unified shared memory.
  USM,
  /// Buffers whose addresses the host can ask for.
  Addresses,
  /// Buffers whose addresses only kernels know.
  Buffers,
};

inline constexpr Named<MemoryKind> MemoryNames[] = {
    {"svm", MemoryKind::SVM},
    {"usm", MemoryKind::USM},
    {"addresses", MemoryKind::Addresses},
    {"buffers", MemoryKind::Buffers}};

struct DeviceInfo {
  std::string Platform;
  std::string PlatformVendor;
  std::string Name;
  std::string Vendor;
  bool IsCPU = false;
  /// Whether the driver has a disk cache of its own for what it compiles.
  bool CachesBuilds = false;
  /// Whether kernels and the host can use all of each other's addresses.
  bool IsHost = false;
  /// Whether a buffer can be made that both can use.
  bool SharesBuffers = false;
  uint32_t ComputeUnits = 0;
  uint32_t Megahertz = 0;
  uint64_t GlobalBytes = 0;
  uint64_t CacheBytes = 0;
  /// What to translate for.
  TargetEnv Best;
  /// The shared memory of a block, and the private memory of all its threads.
  uint64_t LocalBytes = 0;
  uint64_t PrivateBytes = UINT64_MAX;
  /// Those of a reflection's requirements that the device meets.
  llvm::StringSet<> Capabilities;
  /// The best first.
  llvm::SmallVector<MemoryKind, 4> Memories;

  bool isPoCL() const { return PlatformVendor == "The pocl project"; }
  bool isMesa() const { return Platform == "rusticl"; }
};

std::vector<DeviceInfo> listDevices();
/// What to tell a user if that list is empty.
std::string explainNoDevices();

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_DEVICE_H
