//===- DeadInstructions.h - Remove unused results ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_DEADINSTRUCTIONS_H
#define PTX2SPV_TRANSFORMS_UTILS_DEADINSTRUCTIONS_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace ptx2spv {

/// Erases each instruction that has no effect and whose result is not needed.
/// Returns whether there were any.
bool removeDeadInstructions(llvm::Function &F);

/// The same, for \p Suspects and what only they need.
bool removeDeadInstructions(llvm::ArrayRef<llvm::Value *> Suspects);

/// Whether the value of \p Read matters. CUDA's headers read registers that
/// they then do not use.
bool hasEffect(llvm::Instruction &Read);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_DEADINSTRUCTIONS_H
