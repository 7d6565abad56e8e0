//===- Isolation.h - Translating IR in a child process ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_ISOLATION_H
#define PTX2SPV_LIB_DRIVER_ISOLATION_H

#include "ptx2spv/Driver/ListKernels.h"

namespace ptx2spv {

/// Runs \p Job, which translates \p Sources, so that no input can end the
/// calling process or exhaust its memory. The result of translate() travels as
/// a listing without kernels.
KernelListing
isolate(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
        const TranslateOptions &Options,
        llvm::function_ref<KernelListing(const TranslateOptions &)> Job);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_ISOLATION_H
