//===- HostPrinter.h - printf with the context ABI --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_SERVICES_HOSTPRINTER_H
#define PTX2SPV_LIB_TRANSFORMS_SERVICES_HOSTPRINTER_H

#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Leaves a record for the host to print, and returns what vprintf does.
llvm::Value *postPrintf(llvm::IRBuilderBase &B, llvm::Value *Format,
                        llvm::Value *Buffer);

/// Sets the status too. \p Arguments are those of `__assertfail`.
void postAssertion(llvm::IRBuilderBase &B,
                   llvm::ArrayRef<llvm::Value *> Arguments);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_SERVICES_HOSTPRINTER_H
