//===- Loops.h - What changes from turn to turn of a loop -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_LOOPS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_LOOPS_H

#include "llvm/IR/CycleInfo.h"
#include <optional>

namespace ptx2spv {

bool anyIn(const llvm::Cycle &Loop,
           llvm::function_ref<bool(llvm::Instruction &)> Holds);

bool isComputedIn(const llvm::Value *V, const llvm::Cycle &Loop);

/// Whether \p V is the same in each turn of \p Loop, wherever it is computed.
bool isInvariant(llvm::Value *V, const llvm::Cycle &Loop, unsigned Depth = 0);

/// Whether \p Loop can go round without an edge that is \p Closed.
bool canGoRound(
    const llvm::Cycle &Loop,
    llvm::function_ref<bool(llvm::BasicBlock &From, llvm::BasicBlock &To)>
        Closed);

/// Whether \p V follows a counter of \p Loop, whose step need not be a
/// constant.
bool followsCounter(llvm::Value *V, const llvm::Cycle &Loop);

/// The constant by which \p V grows in each turn of \p Loop, if there is one.
std::optional<uint64_t> stepOf(llvm::Value *V, const llvm::Cycle &Loop,
                               unsigned Depth = 0);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_LOOPS_H
