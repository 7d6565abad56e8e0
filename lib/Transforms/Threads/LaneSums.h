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
/// the same in every thread. It leaves out the object that an address is in,
/// and whole rows of strides, by which no lane gets to another's place.
struct LaneSum {
  uint64_t Stride = 0;
  uint64_t Offset = 0;
  llvm::SmallVector<std::pair<llvm::Value *, uint64_t>, 2> Terms;
  /// Whether a term may change with each turn of a loop.
  bool Turns = false;

  bool operator==(const LaneSum &) const = default;
};

/// Takes values of one kernel apart. It takes `%tid.x` to count the lanes.
class LaneSums {
public:
  LaneSums(const BlockDivergence &Divergence, const llvm::CycleInfo &Loops,
           const llvm::DataLayout &Layout)
      : Divergence(Divergence), Loops(Loops), Layout(Layout) {}

  /// Whether \p V is the same in all the threads that compute it in one turn.
  bool isUniform(llvm::Value *V, unsigned Depth = 0) const;
  /// Gives nothing unless \p V is such a sum, with a stride.
  std::optional<LaneSum> of(llvm::Value *V) const;

private:
  struct Partial;
  void add(Partial &Sum, llvm::Value *V, uint64_t Scale) const;
  bool addOperands(Partial &Sum, llvm::Value *V, uint64_t Scale) const;
  bool addRecurrence(Partial &Sum, llvm::PHINode &Phi, uint64_t Scale) const;

  const BlockDivergence &Divergence;
  const llvm::CycleInfo &Loops;
  const llvm::DataLayout &Layout;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_LANESUMS_H
