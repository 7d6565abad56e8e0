//===- Failures.h - Telling the host that a thread failed -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_FAILURES_H
#define PTX2SPV_TRANSFORMS_UTILS_FAILURES_H

#include "ptx2spv/Support/Status.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

llvm::GlobalVariable *getOrCreateStatus(llvm::Module &M);

/// Sets the status variable, unless it is set already.
void emitStatus(llvm::IRBuilderBase &B, Status Why);

/// Sets the status and exits. The caller ends the block with `unreachable`.
void emitStop(llvm::IRBuilderBase &B, Status Why);
/// Stops the thread if \p Condition holds. \p B stays at its instruction.
void stopIf(llvm::IRBuilderBase &B, llvm::Value *Condition, Status Why);

/// Calls the device library's \p Routine with the status, the output,
/// \p Arguments, and the ids of the block and the thread. It sets the status
/// and explains it in the output. The thread must exit next.
void emitLastReport(llvm::IRBuilderBase &B, llvm::StringRef Routine,
                    llvm::ArrayRef<llvm::Value *> Arguments);

/// Whether \p I is in a routine of the checker's, or calls one. Those change
/// nothing that the program sees, so they must not change how it is lowered.
bool isPartOfCheck(const llvm::Instruction &I);
/// The post-dominators that \p F would have if no check could fail.
llvm::PostDominatorTree postDominatorsWithoutChecks(llvm::Function &F);

/// The buffer that the host prints from, with the context ABI.
llvm::GlobalVariable *getOrCreateOutput(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_FAILURES_H
