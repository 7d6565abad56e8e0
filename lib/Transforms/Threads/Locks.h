//===- Locks.h - Critical sections ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_LOCKS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_LOCKS_H

#include "llvm/Analysis/PostDominators.h"

namespace ptx2spv {

/// Finds the code between an atomic that takes a lock and the write that gives
/// it back. Lanes that run it at the same time hold different locks.
class CriticalSections {
public:
  CriticalSections(llvm::Function &F, const llvm::DominatorTree &Dominators,
                   const llvm::PostDominatorTree &PostDominators);

  bool contain(const llvm::Instruction &I) const;

private:
  struct Section {
    const llvm::Instruction *Acquire, *Release;
  };

  const llvm::DominatorTree &Dominators;
  const llvm::PostDominatorTree &PostDominators;
  llvm::SmallVector<Section> Sections;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_LOCKS_H
