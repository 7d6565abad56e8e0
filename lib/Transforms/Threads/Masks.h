//===- Masks.h - Keeping a block together with masks ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_MASKS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_MASKS_H

#include "Tails.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

/// Rewrites a kernel so that the whole block reaches each meeting.
class Masks {
public:
  /// Gives \p Kernel one return.
  Masks(llvm::Function &Kernel, const FunctionSet &Varying);

  /// Must find none before apply().
  std::optional<Obstacle> findObstacle();
  /// Whether only a part of the block may reach \p BB.
  bool covers(const llvm::BasicBlock &BB) const {
    return Known->Block.controls(&BB);
  }
  void apply();

private:
  llvm::Function &Kernel;
  const FunctionSet &Varying;
  llvm::BasicBlock *Return;
  std::optional<Divergence> Known;
  llvm::SmallVector<Tail, 0> Tails;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_MASKS_H
