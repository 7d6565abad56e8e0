//===- Maskable.h - Whether masks give meetings their meaning ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under a mask, a meeting is among the threads that are at one instruction in
// one turn. On a GPU they may also meet threads that are at another:
//
//   if (tid < 64) { produce(); bar.sync 0; } else { bar.sync 0; consume(); }
//
// So masks are right if each thread that is elsewhere takes no part: it is not
// named, or it exits or waits for the whole block before it could meet them.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_MASKABLE_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_MASKABLE_H

#include "Uniformity.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

/// Where the threads of a kernel are apart, and which values then differ.
struct Divergence {
  /// Gives up after \p Steps blocks of following branches to their joins.
  Divergence(llvm::Function &Kernel, const FunctionSet &Varying,
             size_t Steps = SIZE_MAX);

  llvm::Function &Kernel;
  const FunctionSet &Varying;
  llvm::SmallVector<Meeting> Meetings;
  BlockOrder Order;
  Paths ToMeetings;
  llvm::PostDominatorTree PostDominators;
  BlockDivergence Block;
  bool HasGivenUp;
};

/// A meeting, and what about it rules out a faster strategy.
struct Obstacle {
  Meeting At;
  llvm::StringRef Why;
};

/// Whether \p M is a barrier at which all threads wait for all.
bool isForWholeBlock(const Meeting &M, const BlockDivergence &Differing);

std::optional<Obstacle> findObstacleToMasks(const Divergence &Known);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_MASKABLE_H
