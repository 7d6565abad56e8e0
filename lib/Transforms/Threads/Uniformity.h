//===- Uniformity.h - Where threads are together ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_UNIFORMITY_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_UNIFORMITY_H

#include "Dependence.h"
#include "Meeting.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"

namespace ptx2spv {

/// The functions whose result may differ between threads for equal arguments.
FunctionSet findVaryingFunctions(const RareInstructions &All);

/// What may differ between the threads of a block. A plain load from one
/// address gives all of them one value, since anything else is a data race.
class BlockDivergence : public Dependence {
public:
  BlockDivergence(llvm::Function &Kernel,
                  const llvm::PostDominatorTree &PostDominators,
                  const FunctionSet &Varying, const Paths *Followed = nullptr);

private:
  bool passes(const llvm::Use &U) const override;
};

/// What may differ between the lanes of a warp.
class WarpDivergence : public Dependence {
public:
  /// \p WholeRows says that `%ntid.x` is a multiple of the warp size, so that
  /// `%tid.y` and `%tid.x / 32` are the same throughout a warp.
  WarpDivergence(llvm::Function &Kernel,
                 const llvm::PostDominatorTree &PostDominators,
                 const FunctionSet &Varying, const BlockDivergence &Block,
                 bool WholeRows, const Paths *Followed = nullptr);

  /// Whether the members of \p M split each warp into runs of lanes that all
  /// name their own run. Otherwise a lane may wait for a later meeting.
  bool splitsIntoTiles(const Meeting &M) const;

private:
  bool passes(const llvm::Use &U) const override;
  bool isFixedInRow(llvm::Value *V, unsigned Depth) const;
  bool isWholeWarps(llvm::Value *V, unsigned Depth) const;
  bool countsLanes(llvm::Value *V, unsigned Depth) const;
  bool dropsLane(llvm::Instruction &I) const;

  const BlockDivergence &Block;
  const llvm::DataLayout &Layout;
  bool WholeRows;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_UNIFORMITY_H
