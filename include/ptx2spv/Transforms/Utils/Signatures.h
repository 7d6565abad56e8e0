//===- Signatures.h - Changing what a function takes ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_SIGNATURES_H
#define PTX2SPV_TRANSFORMS_UTILS_SIGNATURES_H

#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Whether \p F is defined here, and each call of it is one that we can change.
bool hasOnlyKnownCallers(const llvm::Function &F, bool Linkable);

/// The type of a function that takes \p Arguments.
llvm::FunctionType *typeTaking(llvm::Type *Result,
                               llvm::ArrayRef<llvm::Value *> Arguments);

/// Gives everything of \p F's but its arguments to a new function of type \p
/// Ty. Calls refer to the new function, but keep their type and arguments.
llvm::Function &moveBody(llvm::Function &F, llvm::FunctionType *Ty);

/// Makes the value that stands for a parameter that had the type \p Old.
using ParameterAdapter = llvm::function_ref<llvm::Value *(
    llvm::IRBuilderBase &B, llvm::Argument &New, llvm::Type *Old)>;

/// Moves the body of \p F, then its arguments too, and erases it. \p Ty may
/// have more parameters.
llvm::Function &changeSignature(llvm::Function &F, llvm::FunctionType *Ty,
                                ParameterAdapter Adapt = nullptr);

inline llvm::Argument &lastParameter(llvm::Function &F) {
  return *std::prev(F.arg_end());
}

/// Puts a call of \p Callee before \p Old, alike in all but its arguments.
llvm::CallInst *recreateCall(llvm::CallInst &Old, llvm::Function &Callee,
                             llvm::ArrayRef<llvm::Value *> Arguments);

/// Makes a value of the type \p To that stands for \p V.
using Converter = llvm::function_ref<llvm::Value *(
    llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *To)>;

/// Replaces \p F with a function of type \p Ty, and has \p Convert bridge each
/// type that differs, in its body and at its calls.
llvm::Function &convertSignature(llvm::Function &F, llvm::FunctionType *Ty,
                                 Converter Convert);

/// Replaces the parameter types of \p F with pointers to other spaces, which
/// its body sees cast back, and its calls cast to.
llvm::Function &changeParameterSpaces(llvm::Function &F,
                                      llvm::ArrayRef<llvm::Type *> Types);

/// Replaces \p F with a function that has one more parameter. Its calls are
/// invalid until appendArguments() or passLastArgument() has completed them.
llvm::Function &appendParameter(llvm::Function &F, llvm::Type *Ty,
                                const llvm::Twine &Name);

/// Replaces \p Call with one that also passes \p More.
void appendArguments(llvm::CallInst &Call, llvm::ArrayRef<llvm::Value *> More);

/// Adds to each call of \p Callee the value that \p ValueIn its caller has.
void passLastArgument(
    llvm::Function &Callee,
    llvm::function_ref<llvm::Value *(llvm::Function &Caller)> ValueIn);

/// Gives each group of calls of \p F that \p AreAlike a function of its own,
/// and returns those, \p F first. Groups past the \p Limit share the last.
llvm::SmallVector<llvm::Function *> copyForCallers(
    llvm::Function &F,
    llvm::function_ref<bool(llvm::CallInst &, llvm::CallInst &)> AreAlike,
    size_t Limit = SIZE_MAX);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_SIGNATURES_H
