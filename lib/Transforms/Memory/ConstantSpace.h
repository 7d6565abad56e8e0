//===- ConstantSpace.h - Addresses of constant memory -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Constant memory has no window, because hosts and other modules use its
// addresses. It is the module's constant variables, so what is asked about an
// address of unknown origin is answered by comparing it with each of those.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_CONSTANTSPACE_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_CONSTANTSPACE_H

#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Whether the i64 \p Address is in a constant variable.
llvm::Value *isConstantAddress(llvm::IRBuilderBase &B, llvm::Value *Address);

/// The whole of a constant address, which may have been cut to 32 bits.
llvm::Value *restoreConstantAddress(llvm::IRBuilderBase &B,
                                    llvm::Value *Address);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_CONSTANTSPACE_H
