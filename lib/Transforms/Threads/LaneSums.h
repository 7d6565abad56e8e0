//===- LaneSums.h - How a value grows from lane to lane ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_LANESUMS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_LANESUMS_H

#include "Uniformity.h"
#include "llvm/IR/CycleInfo.h"

namespace ptx2spv {

/// A number or an address as `Stride * lane + Offset + Terms`, with the terms
/// the same in every thread. It leaves out whole rows of strides, by which no
/// lane gets to another's place.
struct LaneSum {
  uint64_t Stride = 0;
  uint64_t Offset = 0;
  llvm::SmallVector<std::pair<llvm::Value *, uint64_t>, 2> Terms;
  /// Whether a term may change with each turn of a loop.
  bool Turns = false;

  bool operator==(const LaneSum &) const = default;
};

/// Takes values of one kernel apart.
class LaneSums {
public:
  LaneSums(const llvm::Function &Kernel, const BlockDivergence &Divergence,
           const llvm::CycleInfo &Loops);

  /// Whether \p V is the same in all the threads that compute it in one turn.
  bool isUniform(llvm::Value *V, unsigned Depth = 0) const;
  /// Gives nothing unless \p V is such a sum. Its stride may be 0.
  std::optional<LaneSum> of(llvm::Value *V) const;

private:
  struct Partial;
  bool isLane(llvm::Value *V) const;
  void add(Partial &Sum, llvm::Value *V, uint64_t Scale) const;
  bool addOperands(Partial &Sum, llvm::Value *V, uint64_t Scale) const;
  bool addRecurrence(Partial &Sum, llvm::PHINode &Phi, uint64_t Scale) const;

  const BlockDivergence &Divergence;
  const llvm::CycleInfo &Loops;
  const llvm::DataLayout &Layout;
  /// Whether `%tid.x` counts the lanes, as it does not in a 16x2 block.
  bool WarpsLieInRows;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_LANESUMS_H
