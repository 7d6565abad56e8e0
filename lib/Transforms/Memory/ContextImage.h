//===- ContextImage.h - What a context starts as ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_CONTEXTIMAGE_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_CONTEXTIMAGE_H

#include "ptx2spv/Support/Options.h"
#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Gives our own variables their places in the context, and moves all initial
/// values to marks::Context.
void recordContextImage(llvm::Module &M, const LoweringOptions &Options);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_CONTEXTIMAGE_H
