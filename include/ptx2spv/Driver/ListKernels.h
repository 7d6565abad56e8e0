//===- ListKernels.h - Which kernels translate ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DRIVER_LISTKERNELS_H
#define PTX2SPV_DRIVER_LISTKERNELS_H

#include "ptx2spv/Driver/Translate.h"

namespace ptx2spv {

struct KernelSummary {
  std::string Name;
  /// Each as the input spells it.
  std::vector<std::string> Parameters;
  /// Why the kernel does not translate. Empty if it does.
  std::string Refusal;
};

/// Has the kernels in place of an output and a reflection.
struct KernelListing : Translation {
  std::vector<KernelSummary> Kernels;
  /// Those that a host can reach. Only a server lists them.
  std::vector<std::string> Variables;
};

/// Tries each kernel of \p Sources by itself.
KernelListing listKernels(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
                          const TranslateOptions &Options = {});

} // namespace ptx2spv

#endif // PTX2SPV_DRIVER_LISTKERNELS_H
