//===- Tails.h - The ways on which threads leave early ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_TAILS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_TAILS_H

#include "Maskable.h"

namespace ptx2spv {

/// All that a thread may run after it takes one edge from Fork, but for the
/// kernel's return. That edge leads to the first of Blocks.
struct Tail {
  llvm::BasicBlock *Fork;
  BlockSet Blocks;
};

/// Gives \p Kernel one block that does nothing but return, and no other way
/// out. Null if it never does.
llvm::BasicBlock *unifyReturns(llvm::Function &Kernel);

/// Makes the tail's edge lead to a copy of it, and returns where that starts.
llvm::BasicBlock *copyTail(const Tail &Shared);

/// Finds the tails that must run before the others' next meeting.
std::optional<Obstacle> findTails(const Divergence &Known,
                                  const llvm::BasicBlock *Return,
                                  llvm::SmallVectorImpl<Tail> &Tails);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_TAILS_H
