//===- Waits.h - What a loop that polls waits for ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_WAITS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_WAITS_H

#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"

namespace ptx2spv {

bool isSleep(llvm::Instruction &I);

/// Whether \p I is an atomic that may give another value each time by itself,
/// as one that takes work from a queue does.
bool counts(llvm::Instruction &I);

/// Whether \p Access is to a lock that \p Loop or one around it takes, and that
/// the thread gives back. Whoever holds a lock has started.
bool isOnLock(llvm::Instruction &Access, const llvm::Cycle &Loop);

/// Whether \p Access moves on in each turn of \p Loop, whatever it has read, as
/// the probe of a hash table does.
bool isSearch(llvm::Instruction &Access, const llvm::Cycle &Loop);

/// Whether \p Loop ends by its own count, and has data to work on meanwhile. It
/// may look at flags, but is no wait with a time-out.
bool worksThroughMemory(const llvm::Cycle &Loop);

/// Whether \p Loop ends by its own count, and \p Access reads a flag that only
/// cuts it short, and that it raises itself when it finds something.
bool endsSearch(llvm::Instruction &Access, const llvm::Cycle &Loop);

/// The address that \p Access may wait at. Null for a call.
llvm::Value *awaitedAddress(llvm::Instruction &Access);

/// Whether \p Loop, once a turn has changed nothing, goes on so for ever,
/// unless another thread writes to memory.
bool onlyWaits(const llvm::Cycle &Loop);

/// A value at the top of such a loop: \p IfIdle after a turn that changed
/// nothing, and else \p Otherwise.
llvm::Value *describeLastTurn(const llvm::Cycle &Loop, llvm::Value *IfIdle,
                              llvm::Value *Otherwise,
                              llvm::DominatorTree &Dominators);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_WAITS_H
