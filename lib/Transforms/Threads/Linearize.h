//===- Linearize.h - One path through a region ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_LINEARIZE_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_LINEARIZE_H

#include "Uniformity.h"

namespace ptx2spv {

/// Code in which threads may be apart. The whole block passes Entry before it,
/// and Exit after it, which is null if the region holds the kernel's return.
struct Region {
  llvm::BasicBlock *Entry, *Exit;
};

/// Makes the whole block reach each meeting of \p Regions, with a value that
/// has no effect from the threads that are not really there.
///
/// Each of \p Tails has one predecessor and leads only to the kernel's end, by
/// blocks of its own. It runs as soon as a thread comes to it.
void linearize(llvm::Function &Kernel, llvm::ArrayRef<Region> Regions,
               llvm::ArrayRef<llvm::BasicBlock *> Tails,
               const BlockDivergence &Differing);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_LINEARIZE_H
