//===- DeadInstructions.h - Remove unused results ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_DEADINSTRUCTIONS_H
#define PTX2SPV_TRANSFORMS_DEADINSTRUCTIONS_H

namespace llvm {
class Function;
} // namespace llvm

namespace ptx2spv {

/// Erases each instruction that has no effect and whose result is not needed.
/// Returns whether there were any.
bool removeDeadInstructions(llvm::Function &F);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_DEADINSTRUCTIONS_H
