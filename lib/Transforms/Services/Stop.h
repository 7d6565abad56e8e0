//===- Stop.h - Stopping a thread that failed -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_SERVICES_STOP_H
#define PTX2SPV_LIB_TRANSFORMS_SERVICES_STOP_H

#include "ptx2spv/Support/Status.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Sets the status and exits. The caller ends the block with `unreachable`.
void emitStop(llvm::IRBuilderBase &B, Status Why);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_SERVICES_STOP_H
