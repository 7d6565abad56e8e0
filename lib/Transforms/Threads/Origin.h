//===- Origin.h - What an address points into -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_ORIGIN_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_ORIGIN_H

#include "llvm/IR/Instruction.h"

namespace ptx2spv {

enum class Memory : uint8_t {
  /// What no other thread writes: local, parameter and constant memory.
  Own,
  Shared,
  Global,
  Unknown,
};

struct Origin {
  Memory In = Memory::Unknown;
  /// Null unless it is known. A parameter may point into any.
  const llvm::Value *Variable = nullptr;
};

/// Follows \p Address back, also through the integers that stand for addresses
/// until the Memory stage.
Origin originOf(const llvm::Value *Address);

/// Whether two addresses are plainly the same; Import repeats their
/// computation.
bool isComputedAlike(llvm::Value *A, llvm::Value *B);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_ORIGIN_H
