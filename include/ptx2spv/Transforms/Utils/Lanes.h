//===- Lanes.h - A vector operation, lane by lane ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_LANES_H
#define PTX2SPV_TRANSFORMS_UTILS_LANES_H

#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Computes the scalar or vector \p I anew. \p Lane gets one lane's operands.
llvm::Value *
mapLanes(llvm::IRBuilderBase &B, llvm::Instruction &I,
         llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)> Lane);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_LANES_H
