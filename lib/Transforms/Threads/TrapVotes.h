//===- TrapVotes.h - Masks only for blocks that have trapped ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_TRAPVOTES_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_TRAPVOTES_H

#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

/// If nothing but traps keeps a part of the block from the meetings of
/// \p Kernel, may give it a path without masks, for as long as none happens.
/// Says whether it did.
bool voteOnTraps(llvm::Function &Kernel, const FunctionSet &Varying);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_TRAPVOTES_H
