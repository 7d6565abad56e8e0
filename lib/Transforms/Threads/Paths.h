//===- Paths.h - Where threads that part come together ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A thread that returns early never comes back to the others, so they are
// together again at once, long before the branch's post-dominator. Paths are
// therefore followed only while they can still lead to a meeting.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_PATHS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_PATHS_H

#include "BlockOrder.h"
#include "Meeting.h"
#include "llvm/ADT/SetVector.h"

namespace ptx2spv {

using BlockSet = llvm::SetVector<llvm::BasicBlock *>;

/// The blocks that can be reached from \p Start without passing \p End.
BlockSet blocksBetween(llvm::BasicBlock *Start, const llvm::BasicBlock *End);

/// Adds to \p Found each block from which one of them can be reached, on a path
/// that starts in no block that \p Stops.
void addBlocksLeadingTo(
    BlockSet &Found, llvm::function_ref<bool(llvm::BasicBlock *)> Stops = {});

/// What follows from one branch at which threads part.
struct Parting {
  /// The blocks that some of them run while others are elsewhere, in the order
  /// in which they first do.
  llvm::SmallSetVector<const llvm::BasicBlock *, 8> Apart;
  /// The blocks that they may reach by different edges.
  llvm::SmallVector<llvm::BasicBlock *> Joins;
  /// The loops that they may leave in different turns.
  llvm::SmallVector<const llvm::Cycle *> Loops;
};

/// The paths that lead to some meetings.
class Paths {
public:
  /// Those to \p Goals, on which none of \p Obstacles comes first.
  Paths(const BlockOrder &Order, llvm::ArrayRef<Meeting> Goals,
        llvm::ArrayRef<Meeting> Obstacles = {});

  const BlockOrder &order() const { return Order; }
  /// Whether one starts at the top of \p BB.
  bool startAt(llvm::BasicBlock *BB) const { return Starts.contains(BB); }

  Parting follow(llvm::BasicBlock &Fork) const;

  /// Makes follow() give up once it has looked at \p Blocks blocks in all.
  Paths &limit(size_t Blocks) {
    StepsLeft = Blocks;
    return *this;
  }
  bool hasGivenUp() const { return StepsLeft == 0; }

private:
  const BlockOrder &Order;
  mutable size_t StepsLeft = SIZE_MAX;
  BlockSet Starts;
  /// The blocks in which an obstacle ends every path.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> Ends;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_PATHS_H
