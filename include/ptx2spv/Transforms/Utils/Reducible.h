//===- Reducible.h - Loops with one entry -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_REDUCIBLE_H
#define PTX2SPV_TRANSFORMS_UTILS_REDUCIBLE_H

#include "llvm/IR/PassManager.h"

namespace ptx2spv {

bool hasLoop(const llvm::Function &F);

/// Gives each cycle in the control flow of \p M one entry. Returns whether any
/// had more.
bool makeReducible(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_REDUCIBLE_H
