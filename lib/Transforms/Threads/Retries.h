//===- Retries.h - Loops that repeat a compare-exchange ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_RETRIES_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_RETRIES_H

#include "llvm/IR/CycleInfo.h"

namespace ptx2spv {

/// Whether \p Loop goes from \p From to \p To only when a compare-exchange of
/// the latest value has failed, which means that another thread has moved on.
bool isRetry(llvm::BasicBlock &From, llvm::BasicBlock &To,
             const llvm::Cycle &Loop);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_RETRIES_H
