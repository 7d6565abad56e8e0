//===- Emit.h - Lowered IR to SPIR-V ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_EMIT_EMIT_H
#define PTX2SPV_EMIT_EMIT_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <vector>

namespace ptx2spv {

/// Writes a lowered module through the Khronos translator, which spoils it.
llvm::Expected<std::string> emitSPIRV(llvm::Module &M);

llvm::Error validateSPIRV(llvm::StringRef Binary);
llvm::Expected<std::string> disassembleSPIRV(llvm::StringRef Binary);

/// Each kernel that was left out, and why.
using SkippedKernels = llvm::ArrayRef<std::pair<std::string, std::string>>;

/// The part of a reflection that the shards of a module add up to.
struct KernelReflection {
  std::set<llvm::StringRef> Requires;
  /// Whether a kernel can set the status.
  bool CanFail = false;
  /// JSON objects.
  std::vector<std::string> Kernels;

  void append(KernelReflection Other);
};

KernelReflection reflectKernels(llvm::Module &M);

/// The reflection of a lowered module, as JSON. \p All are its kernels, and
/// those of the shards before it.
std::string reflect(const llvm::Module &M, const KernelReflection &All,
                    SkippedKernels Skipped = {});

} // namespace ptx2spv

#endif // PTX2SPV_EMIT_EMIT_H
