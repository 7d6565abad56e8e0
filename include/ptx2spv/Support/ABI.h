//===- ABI.h - What the reflection is made from -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The lowering records its decisions as attributes in the IR, so that the
// reflection needs nothing but the lowered module. See docs/abi.md.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_ABI_H
#define PTX2SPV_SUPPORT_ABI_H

#include "llvm/ADT/StringRef.h"
#include <array>

namespace ptx2spv::abi {

/// On a variable that the variable kernel copies, its size in bytes.
inline constexpr llvm::StringLiteral VariableSizeAttr = "ptx2spv-size";
/// On the kernel that copies variables.
inline constexpr llvm::StringLiteral VariableKernelAttr = "ptx2spv-copy";

/// On a kernel, the bytes of local memory that it needs before the launch's.
inline constexpr llvm::StringLiteral SharedBytesAttr = "ptx2spv-shared-bytes";
/// On a kernel whose last parameter is the pointer to local memory.
inline constexpr llvm::StringLiteral DynamicSharedAttr =
    "ptx2spv-dynamic-shared";
/// On a kernel that takes the dynamic shared bytes from its global offset.
inline constexpr llvm::StringLiteral ReadsDynamicSizeAttr =
    "ptx2spv-reads-dynamic-size";

/// On a kernel, how its threads cooperate, and the instruction that forced it.
inline constexpr llvm::StringLiteral ThreadsAttr = "ptx2spv-threads";
inline constexpr llvm::StringLiteral ThreadsReasonAttr =
    "ptx2spv-threads-reason";

/// Named metadata for the options that change what the device must have.
inline constexpr llvm::StringLiteral IndependentSubGroupsMarker =
    "ptx2spv.independent-sub-groups";
inline constexpr llvm::StringLiteral FastMathMarker = "ptx2spv.fast-math";
inline constexpr llvm::StringLiteral RoundedDivideSqrtMarker =
    "ptx2spv.rounded-divide-sqrt";

/// Reads a launch bound such as "16,16". Sizes that are left out are 1.
inline std::array<unsigned, 3> parseBlockShape(llvm::StringRef Text) {
  std::array<unsigned, 3> Shape = {1, 1, 1};
  for (unsigned &Size : Shape) {
    auto [First, Rest] = Text.split(',');
    First.getAsInteger(10, Size);
    Text = Rest;
  }
  return Shape;
}

} // namespace ptx2spv::abi

#endif // PTX2SPV_SUPPORT_ABI_H
