//===- Masks.h - Keeping a block together with masks ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_MASKS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_MASKS_H

#include "Maskable.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

/// Rewrites a kernel in which findObstacleToMasks() has found none, so that the
/// whole block reaches each meeting.
class Masks {
public:
  Masks(llvm::Function &Kernel, const FunctionSet &Varying)
      : Kernel(Kernel), Varying(Varying) {}

  /// The first step, which keeps the kernel's meaning for any strategy.
  std::optional<Obstacle> separateTails();
  void apply();

private:
  llvm::Function &Kernel;
  const FunctionSet &Varying;
  llvm::SmallVector<llvm::BasicBlock *> Tails;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_MASKS_H
