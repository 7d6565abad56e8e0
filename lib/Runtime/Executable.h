//===- Executable.h - A translation, and what a device makes of it -*- C++
//-*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_EXECUTABLE_H
#define PTX2SPV_LIB_RUNTIME_EXECUTABLE_H

#include "ContextState.h"
#include "ptx2spv/Support/Reflection.h"

namespace ptx2spv::runtime {

/// SPIR-V, which is built when a kernel of it is first wanted.
class Executable {
public:
  /// \p Code is OpenCL C if there are \p SourceFlags.
  Executable(ContextState &Owner, std::string Code, Reflection Info,
             std::optional<std::string> SourceFlags = std::nullopt)
      : Owner(Owner), Info(std::move(Info)), Code(std::move(Code)),
        SourceFlags(std::move(SourceFlags)) {}

  /// Refuses what the device cannot do, and warns of sizes that it may not
  /// take.
  llvm::Error checkDevice() const;

  using KernelObject = Handle<cl_kernel, clReleaseKernel>;
  llvm::Expected<KernelObject> createKernel(const std::string &Name);

  ContextState &Owner;
  const Reflection Info;

private:
  using ProgramObject = Handle<cl_program, clReleaseProgram>;

  llvm::Error build();
  llvm::Error compile(const std::string &Flags);
  ProgramObject restore(llvm::StringRef Binary, const std::string &Flags) const;
  std::string binary() const;

  std::mutex Mutex;
  std::string Code;
  std::optional<std::string> SourceFlags;
  ProgramObject Built;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_EXECUTABLE_H
