//===- BlockOrder.h - The order in which a warp passes blocks ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_BLOCKORDER_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_BLOCKORDER_H

#include "llvm/IR/CycleInfo.h"

namespace ptx2spv {

/// The blocks of a function in the order in which a warp passes them: a block
/// follows its predecessors, back edges aside, and a loop's blocks are
/// adjacent.
class BlockOrder {
public:
  explicit BlockOrder(llvm::Function &F);

  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return Blocks; }
  const llvm::CycleInfo &loops() const { return Loops; }
  unsigned position(const llvm::BasicBlock *BB) const {
    return Positions.at(BB);
  }
  /// The position of the last block of \p Loop.
  unsigned end(const llvm::Cycle &Loop) const {
    return position(Loop.getHeader()) + Loop.getNumBlocks() - 1;
  }

private:
  llvm::CycleInfo Loops;
  llvm::SmallVector<llvm::BasicBlock *> Blocks;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Positions;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_BLOCKORDER_H
