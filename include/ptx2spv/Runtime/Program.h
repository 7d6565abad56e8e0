//===- Program.h - Launching translated kernels -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   ExitOnError Exit;
//   Device D = Exit(Device::open("pocl"));
//   Options.Device = D.info().Best;
//   Translation T = translate(Source, Options);
//   Program P = Exit(Program::build(D, T.Output, T.Reflection));
//   Buffer Data = Exit(D.upload(Floats));
//   Exit(P.launch("scale", {.Grid = {4}, .Block = {256}}, {Data, 2.5f}));
//   Floats = Exit(Data.read<float>());
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_PROGRAM_H
#define PTX2SPV_RUNTIME_PROGRAM_H

#include "ptx2spv/Runtime/Device.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Support/Status.h"
#include "llvm/ADT/ArrayRef.h"

namespace ptx2spv::runtime {

/// The value of one kernel parameter: a buffer's address, a number or a struct.
class KernelArg {
public:
  KernelArg(const Buffer &B)
      : KernelArg(reinterpret_cast<uint64_t>(B.address())) {
    IsBuffer = true;
  }
  template <typename T>
    requires std::is_arithmetic_v<T>
  KernelArg(T Number)
      : Bytes(reinterpret_cast<const char *>(&Number), sizeof(T)) {}
  explicit KernelArg(llvm::StringRef Bytes) : Bytes(Bytes) {}

  llvm::StringRef bytes() const { return Bytes; }
  bool isBuffer() const { return IsBuffer; }

private:
  std::string Bytes;
  bool IsBuffer = false;
};

/// A launch, in CUDA's terms.
struct Launch {
  Dim3 Grid;
  Dim3 Block;
  /// Dynamic shared memory.
  uint32_t SharedBytes = 0;
};

/// A translated module that has been built for a device.
class Program {
public:
  /// Fails if the device lacks what the module requires, and with the device's
  /// build log if its compiler does.
  static llvm::Expected<Program> build(const Device &D, llvm::StringRef SPIRV,
                                       llvm::StringRef ReflectionJSON);

  /// Builds OpenCL C whose kernels have the reflection's parameters, to compare
  /// a translation with.
  static llvm::Expected<Program> buildSource(const Device &D,
                                             llvm::StringRef Source,
                                             const std::string &Flags,
                                             llvm::StringRef ReflectionJSON);

  const Reflection &reflection() const { return Info; }

  /// Runs a kernel to its end, and gives the seconds that the device took. The
  /// name may be empty if there is only one.
  llvm::Expected<double> launch(llvm::StringRef Kernel, const Launch &Shape,
                                llvm::ArrayRef<KernelArg> Arguments);

  /// The sizes that a launch needs and the device says that it lacks. Devices
  /// understate them, so these are only warnings.
  std::vector<std::string> exceededLimits(const KernelInfo &Kernel,
                                          const Launch &Shape) const;

  llvm::Expected<std::vector<char>> readVariable(llvm::StringRef Name);
  /// Overwrites the start of a variable.
  llvm::Error writeVariable(llvm::StringRef Name, llvm::StringRef Bytes);

  /// The first failure since the last call.
  llvm::Expected<Status> takeStatus();

private:
  struct Objects;

  /// \p Text is SPIR-V unless there are \p SourceFlags.
  static llvm::Expected<Program> create(const Device &D, llvm::StringRef Text,
                                        const char *SourceFlags,
                                        llvm::StringRef ReflectionJSON);

  /// Refuses a launch that CUDA would refuse, and arguments of the wrong number
  /// or size.
  static llvm::Error checkLaunch(const KernelInfo &Kernel, const Launch &Shape,
                                 llvm::ArrayRef<KernelArg> Arguments);
  llvm::Error copyVariable(const VariableInfo &Variable, const Buffer &Bytes,
                           bool Write);
  llvm::Expected<double> enqueue(const KernelInfo &Kernel, const Launch &Shape,
                                 llvm::ArrayRef<KernelArg> Arguments);

  Device Owner;
  Reflection Info;
  std::shared_ptr<Objects> Built;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_PROGRAM_H
