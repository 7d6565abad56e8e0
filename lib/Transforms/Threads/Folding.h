//===- Folding.h - Several threads in one work-item -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_FOLDING_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_FOLDING_H

#include "ptx2spv/Support/TargetEnv.h"
#include "llvm/IR/Instruction.h"

namespace ptx2spv {

/// Whether \p Kernel requires a block that no work-group of \p Device holds.
bool needsFolding(const llvm::Function &Kernel, const TargetEnv &Device);

/// How a block is dealt out to a smaller work-group: in turn T, work-item I
/// runs thread `T * WorkItems + I`, if there is one.
struct Folding {
  unsigned Threads, WorkItems;

  unsigned turns() const { return llvm::divideCeil(Threads, WorkItems); }
};

/// Has each work-item of \p Kernel run its threads in turns, and replaces
/// \p Thread with the index of the one that is running. The whole block must
/// reach each barrier. Returns whether there are any.
bool takeTurns(llvm::Function &Kernel, llvm::Instruction &Thread, Folding Plan);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_FOLDING_H
