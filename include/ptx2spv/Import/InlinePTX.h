//===- InlinePTX.h - Users' asm statements ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IMPORT_INLINEPTX_H
#define PTX2SPV_IMPORT_INLINEPTX_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Function.h"

namespace ptx2spv {

/// Named metadata on a module that Import has just made. It is never printed.
inline constexpr llvm::StringLiteral ImportedMarker = "ptx2spv.imported";

/// Turns the PTX calls of a module that was read from elsewhere back into
/// inline PTX, so that they are checked before a pass relies on their shape.
void distrustPTXCalls(llvm::Module &M);

/// Replaces the inline PTX in \p F with what importing it gives. Returns
/// whether there was any. After a call of \p OnError, \p F is still valid IR
/// but no longer means the same.
bool importInlinePTX(
    llvm::Function &F,
    llvm::function_ref<void(llvm::Instruction &, const llvm::Twine &)> OnError);

} // namespace ptx2spv

#endif // PTX2SPV_IMPORT_INLINEPTX_H
