//===- Results.h - The buffers after a launch -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_RUN_RESULTS_H
#define PTX2SPV_TOOLS_PTX_RUN_RESULTS_H

#include "Value.h"
#include "ptx2spv/Runtime/Context.h"

namespace ptx2spv {

/// Makes \p Folder, if one is named, and fails if a result would replace one of
/// the files \p Inputs.
llvm::Error prepareResults(llvm::ArrayRef<HostValue> Values,
                           llvm::StringRef Folder,
                           llvm::ArrayRef<std::string> Inputs);

/// Prints a line for each of \p Values that is a result.
llvm::Error printResults(llvm::ArrayRef<HostValue> Values,
                         llvm::ArrayRef<runtime::Buffer> Buffers, bool Hex);

/// Writes each of those as a NumPy file in \p Folder.
llvm::Error saveResults(llvm::ArrayRef<HostValue> Values,
                        llvm::ArrayRef<runtime::Buffer> Buffers,
                        llvm::StringRef Folder);

/// Fails if any of what kernels have printed was lost on its way out.
llvm::Error flushKernelOutput();

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_PTX_RUN_RESULTS_H
