//===- Reflection.h - The reflection, as a host reads it --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_REFLECTION_H
#define PTX2SPV_RUNTIME_REFLECTION_H

#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace ptx2spv::runtime {

/// The extent of a grid or a block.
struct Dim3 {
  uint32_t X = 1, Y = 1, Z = 1;

  uint64_t volume() const;
  /// As in `16,4,1`.
  std::string str() const;
  bool operator==(const Dim3 &) const = default;
};

struct ParameterInfo {
  std::string Name;
  bool IsPointer = false;
  uint64_t Size = 0;
};

struct KernelInfo {
  std::string Name;
  std::vector<ParameterInfo> Parameters;
  uint64_t SharedBytes = 0;
  bool DynamicShared = false;
  bool ReadsDynamicSize = false;
  uint64_t PrivateBytes = 0;
  std::optional<Dim3> MaxBlock;
  std::optional<Dim3> RequiredBlock;
};

struct VariableInfo {
  std::string Name;
  uint64_t Index = 0;
  uint64_t Size = 0;
};

/// The part of docs/abi.md that a launch needs.
struct Reflection {
  std::vector<std::string> Requires;
  std::vector<KernelInfo> Kernels;
  std::string VariableKernel;
  std::vector<VariableInfo> Variables;

  static llvm::Expected<Reflection> parse(llvm::StringRef JSON);

  /// The kernel with this name, or the only one if \p Name is empty.
  llvm::Expected<const KernelInfo &> kernel(llvm::StringRef Name) const;
  llvm::Expected<const VariableInfo &> variable(llvm::StringRef Name) const;
  bool hasVariable(llvm::StringRef Name) const;
  /// Refuses a write that is longer than the variable.
  llvm::Error checkWrite(llvm::StringRef Name, uint64_t Bytes) const;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_REFLECTION_H
