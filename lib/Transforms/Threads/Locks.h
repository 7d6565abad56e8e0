//===- Locks.h - Critical sections ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_LOCKS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_LOCKS_H

#include "LaneSums.h"
#include "llvm/IR/Dominators.h"

namespace ptx2spv {

/// Finds the code that lanes run in no particular order because of a lock: the
/// attempts to take it, and, if the whole block takes the same one, what
/// follows up to the write that gives it back.
class CriticalSections {
public:
  CriticalSections(llvm::Function &F, const llvm::DominatorTree &Dominators,
                   const llvm::CycleInfo &Loops, const LaneSums &Sums);

  /// One bit for each section that holds \p I.
  uint32_t around(const llvm::Instruction &I) const {
    return Sections.lookup(&I);
  }

private:
  llvm::DenseMap<const llvm::Instruction *, uint32_t> Sections;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_LOCKS_H
