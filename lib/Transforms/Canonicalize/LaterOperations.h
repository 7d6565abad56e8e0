//===- LaterOperations.h - What LLVM 20 to 22 added to the IR ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_LATEROPERATIONS_H
#define PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_LATEROPERATIONS_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Rewrites such operations with those that LLVM 19 has, which the passes know.
void rewriteLaterOperations(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_LATEROPERATIONS_H
