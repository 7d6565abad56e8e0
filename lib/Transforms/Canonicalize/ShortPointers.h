//===- ShortPointers.h - 32-bit pointers in memory --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_SHORTPOINTERS_H
#define PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_SHORTPOINTERS_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Makes the memory of \p M independent of how wide its data layout says that
/// pointers are.
void storeShortPointersAsIntegers(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_SHORTPOINTERS_H
