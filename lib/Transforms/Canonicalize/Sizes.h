//===- Sizes.h - Limits on types and constants ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_SIZES_H
#define PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_SIZES_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

/// False after refusing a type, a constant or a variable that is past the
/// limits. If one is in a function, \p Discard may take that away instead. It
/// gets the reason, and whether the signature is within the limits.
bool checkSizes(
    llvm::Module &M,
    llvm::function_ref<void(llvm::Function &, const llvm::Twine &, bool)>
        Discard = nullptr);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_SIZES_H
