//===- HiddenArguments.h - What the context ABI passes ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_HIDDENARGUMENTS_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_HIDDENARGUMENTS_H

#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

// A kernel must be given its hidden arguments in the order of their enum.

void markHidden(llvm::Function &Kernel, HiddenArgument Argument);

/// Makes \p Argument the last parameter of each of \p Reaching, which must
/// include all that call one of them.
void passDown(HiddenArgument Argument, llvm::Type *Ty,
              const FunctionSet &Reaching);

/// Gives \p Argument to the functions that call readHiddenArgument() for it.
void passToReaders(llvm::Module &M, HiddenArgument Argument);

llvm::SmallVector<llvm::CallInst *> callsOfBuiltin(llvm::Module &M,
                                                   llvm::StringRef Builtin);

/// Moves shared memory to a buffer, and private memory too if \p WithPrivate.
void moveBlocksToBuffers(llvm::Module &M, bool WithPrivate);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_HIDDENARGUMENTS_H
