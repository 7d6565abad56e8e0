//===- RacyLoads.h - One value for the whole block --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_RACYLOADS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_RACYLOADS_H

#include "Uniformity.h"

namespace ptx2spv {

/// Makes sure that the loads which decide whether a meeting is reached, and
/// which \p Differing takes to be the same for all threads, are. Says
/// whether there are any.
bool agreeOnLoads(llvm::Function &Kernel, const BlockDivergence &Differing,
                  llvm::PostDominatorTree &PostDominators);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_RACYLOADS_H
