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

/// Replaces the inline PTX in \p F with what importing it gives. Returns
/// whether there was any. After a call of \p OnError, \p F is still valid IR
/// but no longer means the same.
bool importInlinePTX(
    llvm::Function &F,
    llvm::function_ref<void(llvm::Instruction &, const llvm::Twine &)> OnError);

} // namespace ptx2spv

#endif // PTX2SPV_IMPORT_INLINEPTX_H
