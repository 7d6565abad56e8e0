//===- ServiceCalls.h - Calls to CUDA's device runtime ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Imported PTX passes addresses as i64, and Clang passes pointers.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_SERVICES_SERVICECALLS_H
#define PTX2SPV_LIB_TRANSFORMS_SERVICES_SERVICECALLS_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Replaces each call of the undefined function \p Name with what \p Lower
/// emits and returns. \p Bits are the widths of the arguments that it needs,
/// which it gets as integers.
bool replaceServiceCalls(
    llvm::Module &M, llvm::StringRef Name, llvm::ArrayRef<unsigned> Bits,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &,
                                     llvm::ArrayRef<llvm::Value *>)>
        Lower);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_SERVICES_SERVICECALLS_H
