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

/// Code that has become a function, which the whole block must call.
struct Outlined {
  llvm::CallInst *Call;
  /// The meeting before the call, which shows the analyses that it must.
  llvm::CallInst *Barrier = nullptr;
  /// How many of the last arguments are variables for results.
  unsigned Results = 0;
  /// Whether a thread that returns goes on to a barrier, and does not exit.
  bool GoesOn = false;
};

/// Outlines each loop of \p Kernel that polls, with the code up to the next
/// barrier; or none, unless it can do so for all.
llvm::SmallVector<Outlined, 0> outlinePolling(llvm::Function &Kernel,
                                              const FunctionSet &Varying);

/// Moves the code back.
void inlinePolling(llvm::ArrayRef<Outlined> Regions);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_POLLINGREGIONS_H
