//===- KernelNames.h - Kernels by the names that people know ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_RUN_KERNELNAMES_H
#define PTX2SPV_TOOLS_PTX_RUN_KERNELNAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace ptx2spv {

/// The one of \p Names that \p Given means. That may be its name in the source,
/// with or without namespaces, template arguments and parameters, and may be
/// empty if there is only one.
llvm::Expected<std::string> findKernel(llvm::StringRef Given,
                                       llvm::ArrayRef<std::string> Names);

/// The same for a variable, whose name cannot be left out.
llvm::Expected<std::string> findVariable(llvm::StringRef Given,
                                         llvm::ArrayRef<std::string> Names);

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_PTX_RUN_KERNELNAMES_H
