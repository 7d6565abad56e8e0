//===- Failures.h - Telling the host that a thread failed -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_FAILURES_H
#define PTX2SPV_TRANSFORMS_UTILS_FAILURES_H

#include "ptx2spv/Support/Status.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

llvm::GlobalVariable *getOrCreateStatus(llvm::Module &M);

/// Sets the status variable, unless it is set already.
void emitStatus(llvm::IRBuilderBase &B, Status Why);

/// Sets the status and exits. The caller ends the block with `unreachable`.
void emitStop(llvm::IRBuilderBase &B, Status Why);
/// Stops the thread if \p Condition holds. \p B stays at its instruction.
void stopIf(llvm::IRBuilderBase &B, llvm::Value *Condition, Status Why);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_FAILURES_H
