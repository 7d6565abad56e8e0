//===- Progress.h - Show that a compilation goes on -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_PROGRESS_H
#define PTX2SPV_LIB_CUDADRIVER_PROGRESS_H

#include "llvm/ADT/StringRef.h"
#include <functional>

namespace ptx2spv::cuda {

/// For ContextOptions::Compiling. It is empty unless standard error is a
/// terminal, where it names a kernel that takes more than a second.
std::function<void(llvm::StringRef, bool)> progressReporter();

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_PROGRESS_H
