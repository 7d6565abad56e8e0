//===- Searches.h - Telling a search from a wait as it runs -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_SEARCHES_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_SEARCHES_H

#include "Meeting.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"

namespace ptx2spv {

/// Makes \p Yield say that the loop is searching, until \p Watchers come back
/// to where they have been. As in Brent's way to find a cycle, it keeps the
/// addresses of turns 0, 1, 2, 4 and so on, one at a time.
void trackSearch(const Meeting &Yield, const llvm::Cycle &Loop,
                 llvm::ArrayRef<llvm::Instruction *> Watchers,
                 const llvm::DominatorTree &Dominators);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_SEARCHES_H
