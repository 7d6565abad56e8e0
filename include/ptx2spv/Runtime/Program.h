//===- Program.h - A loaded module and its kernels --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_PROGRAM_H
#define PTX2SPV_RUNTIME_PROGRAM_H

#include "ptx2spv/Runtime/Context.h"
#include "ptx2spv/Support/Reflection.h"

namespace ptx2spv::runtime {

class KernelArg;
class KernelState;
class ProgramState;
struct Launch;

class Kernel {
public:
  /// Translates the kernel, if that has not been done.
  llvm::Expected<const KernelInfo &> info() const;
  /// The same, for what it says of the module.
  llvm::Expected<const Reflection &> reflection() const;
  /// Translates and builds the kernel as this launch would, and runs nothing.
  llvm::Error prepare(const Launch &Shape,
                      llvm::ArrayRef<KernelArg> Arguments) const;

private:
  friend class Program;
  friend class Queue;
  /// This keeps the program alive.
  std::shared_ptr<KernelState> State;
};

/// What CUDA calls a module. All its kernels share one copy of its variables.
class Program {
public:
  /// Parses PTX files, linked into one module, or one module of NVPTX IR. Each
  /// kernel is translated and built when it is first launched. With the plain
  /// ABI, this is Context::translate() and loadSPIRV().
  static llvm::Expected<Program>
  load(const Context &Owner, llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
       const TranslateOptions &Options);

  /// Takes a module that is translated already, for either ABI. It cannot be
  /// adapted to a launch that exceeds the device's limits.
  static llvm::Expected<Program> loadSPIRV(const Context &Owner,
                                           llvm::StringRef SPIRV,
                                           llvm::StringRef ReflectionJSON);

  /// Takes OpenCL C whose kernels have the reflection's parameters, to compare
  /// a translation with.
  static llvm::Expected<Program> loadOpenCL(const Context &Owner,
                                            llvm::StringRef Source,
                                            llvm::StringRef Flags,
                                            llvm::StringRef ReflectionJSON);

  llvm::ArrayRef<std::string> kernelNames() const;
  llvm::ArrayRef<std::string> variableNames() const;
  /// The name may be empty if there is only one.
  llvm::Expected<Kernel> kernel(llvm::StringRef Name) const;

  /// The memory of a variable. The plain ABI has none that a host can reach.
  llvm::Expected<Buffer> variable(llvm::StringRef Name) const;
  /// Whether a variable that variable() has given is `.managed`. The host can
  /// then use its address, if the device shares buffers.
  bool isManaged(llvm::StringRef Name) const;
  llvm::Expected<uint64_t> variableSize(llvm::StringRef Name) const;
  /// Overwrites the start of a variable, in either ABI. It waits for no queue.
  llvm::Error writeVariable(llvm::StringRef Name, llvm::StringRef Bytes) const;

private:
  static llvm::Expected<Program> open(std::shared_ptr<ProgramState> State);

  std::shared_ptr<ProgramState> State;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_PROGRAM_H
