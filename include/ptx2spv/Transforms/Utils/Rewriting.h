//===- Rewriting.h - Small edits to the IR ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_REWRITING_H
#define PTX2SPV_TRANSFORMS_UTILS_REWRITING_H

#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/NoFolder.h"

namespace ptx2spv {

/// A builder that makes instructions where IRBuilder would make constant
/// expressions, which the passes on addresses do not look into.
using InstructionBuilder = llvm::IRBuilder<llvm::NoFolder>;

/// The first instruction of \p F that is not a fixed stack object.
inline llvm::Instruction &startOf(llvm::Function &F) {
  return *F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

/// Moves \p B to the first place in \p F that may use \p V.
void moveAfterDefinition(llvm::IRBuilderBase &B, llvm::Value &V,
                         llvm::Function &F);

/// Replaces \p I, which need not have a result, and erases it.
void replaceInstruction(llvm::Instruction &I, llvm::Value *Replacement);

/// Has a copy of \p I run in its place when \p Condition holds, and returns it.
llvm::Instruction &runCopyIf(llvm::Value *Condition, llvm::Instruction &I);

/// Moves all of \p F but its variables out of its entry block, which is left
/// with no terminator. Returns the block at which that code starts.
llvm::BasicBlock *openStart(llvm::Function &F);

/// Puts before \p Next a loop that runs what \p IsOver emits, until that is
/// true.
void emitWaitLoop(
    llvm::Instruction &Next,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &)> IsOver);

/// Leaves no use of the by-value \p Parameter but a copy to a variable.
void copyToVariable(llvm::Argument &Parameter);

/// Puts what \p B makes on the first line of its function.
void locateAtStart(llvm::IRBuilderBase &B);

/// Refuses \p I, as something that no pass translates.
void refuseUntranslated(llvm::Instruction &I);

/// Refuses \p I and puts zero in its place, so that the passes go on.
void refuseAndErase(llvm::Instruction &I, const llvm::Twine &Message);

/// Offers each call of an intrinsic to \p Expand, and the calls that it makes
/// too. It returns the new value (any value for a call without a result), or
/// null to leave the call alone.
bool expandIntrinsics(llvm::Module &M,
                      llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &,
                                                       llvm::IntrinsicInst &)>
                          Expand);

/// Offers each of \p Calls that we translate to \p Lower, with a builder just
/// before it. \p Lower returns the results, or nothing to leave the call.
bool replacePTXCalls(llvm::ArrayRef<PTXCall> Calls,
                     llvm::function_ref<std::optional<Values>(
                         llvm::IRBuilderBase &, const PTXCall &)>
                         Lower);

/// Makes \p Call of an intrinsic call the overload for its operands.
void redeclareIntrinsic(llvm::CallInst &Call);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_REWRITING_H
