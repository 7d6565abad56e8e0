//===- PollingRegions.h - Resuming only the code that polls -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_POLLINGREGIONS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_POLLINGREGIONS_H

#include "Meeting.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

/// Moves each loop of \p Kernel that polls into a function of its own, with the
/// code up to the next barrier, and returns the calls. Each call follows a
/// barrier, and must be reached by the whole block. There are none unless every
/// such loop can be moved.
llvm::SmallVector<llvm::CallInst *> outlinePolling(llvm::Function &Kernel,
                                                   const FunctionSet &Varying);

/// Undoes that.
void inlinePolling(llvm::ArrayRef<llvm::CallInst *> Calls);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_POLLINGREGIONS_H
