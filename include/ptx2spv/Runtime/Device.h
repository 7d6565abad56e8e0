//===- Device.h - OpenCL devices and their memory ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With Program.h, this is how ptx-run, the tests and the benchmarks run
// kernels. It is not installed: the output of ptx2spv needs no runtime of ours.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_DEVICE_H
#define PTX2SPV_RUNTIME_DEVICE_H

#include "ptx2spv/Support/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>
#include <vector>

namespace ptx2spv::runtime {

struct Context;

struct DeviceInfo {
  std::string Platform;
  std::string PlatformVendor;
  std::string Name;
  std::string Vendor;
  bool IsCPU = false;
  /// What to translate for.
  TargetEnv Best;
  uint64_t LocalBytes = 0;
  /// Those of a reflection's requirements that the device meets.
  llvm::StringSet<> Capabilities;

  /// What a block with this much dynamic shared memory can spare.
  uint32_t spareSharedBytes(uint64_t DynamicBytes) const;
};

/// Shared virtual memory, aligned as CUDA aligns it. Every kernel on the device
/// may reach it through its address.
class Buffer {
public:
  void *address() const { return Address; }
  size_t size() const { return Size; }

  /// Overwrites the start of the buffer.
  llvm::Error write(llvm::StringRef Bytes);
  template <typename T = char> llvm::Expected<std::vector<T>> read() const {
    std::vector<T> Elements(Size / sizeof(T));
    if (llvm::Error E = copyTo(Elements.data(), Elements.size() * sizeof(T)))
      return E;
    return Elements;
  }

private:
  friend class Device;
  llvm::Error copyTo(void *Host, size_t Bytes) const;

  std::shared_ptr<Context> Ctx;
  std::shared_ptr<void> Allocation;
  void *Address = nullptr;
  size_t Size = 0;
};

/// An open device. Copies share it, and it is for one thread at a time.
class Device {
public:
  /// The devices that take SPIR-V.
  static std::vector<DeviceInfo> list();
  /// Opens the first of them whose platform and own name or vendor contain the
  /// given texts, in any case.
  static llvm::Expected<Device> open(llvm::StringRef Platform = "",
                                     llvm::StringRef Name = "");

  const DeviceInfo &info() const;

  /// A buffer of zeros.
  llvm::Expected<Buffer> allocate(size_t Bytes) const;
  /// A buffer with a copy of a vector, an array or a string.
  template <typename Range>
  llvm::Expected<Buffer> upload(const Range &Elements) const {
    llvm::StringRef Bytes(reinterpret_cast<const char *>(std::data(Elements)),
                          std::size(Elements) * sizeof(*std::data(Elements)));
    llvm::Expected<Buffer> Result = allocate(Bytes.size());
    if (Result)
      if (llvm::Error E = Result->write(Bytes))
        return E;
    return Result;
  }

private:
  friend class Program;
  std::shared_ptr<Context> Ctx;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_DEVICE_H
