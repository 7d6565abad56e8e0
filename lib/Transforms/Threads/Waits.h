//===- Waits.h - What a loop that polls waits for ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_WAITS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_WAITS_H

#include "llvm/IR/CycleInfo.h"

namespace ptx2spv {

/// Whether \p Access is to a lock that \p Loop or one around it takes. Whoever
/// holds a lock has started.
bool isOnLock(llvm::Instruction &Access, const llvm::Cycle &Loop);

/// Whether \p Access moves on in each turn of \p Loop, whatever it has read, as
/// the probe of a hash table does.
bool isSearch(llvm::Instruction &Access, const llvm::Cycle &Loop);

/// Whether \p Loop, once it has gone round, goes on for ever and changes
/// nothing, unless another thread writes to memory.
bool onlyWaits(const llvm::Cycle &Loop);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_WAITS_H
