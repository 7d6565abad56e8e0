//===- ShortPointers.h - 32-bit pointers in memory --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_SHORTPOINTERS_H
#define PTX2SPV_TRANSFORMS_SHORTPOINTERS_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Makes the memory of \p M independent of how wide \p DL says that pointers
/// are, and returns whether it was not. \p Reject is told of each function for
/// which that cannot be done, and why.
bool storeShortPointersAsIntegers(
    llvm::Module &M, const llvm::DataLayout &DL,
    llvm::function_ref<void(llvm::Function &, const llvm::Twine &)> Reject);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_SHORTPOINTERS_H
