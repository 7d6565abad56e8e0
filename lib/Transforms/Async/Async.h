//===- Async.h - What the passes of the Async stage share -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H
#define PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H

#include "ptx2spv/Import/PTXCall.h"

namespace ptx2spv {

/// \p Amount, or 0 if \p Call has a multicast mask that leaves out the
/// cluster's one block.
llvm::Value *ifOwnBlock(llvm::IRBuilderBase &B, const PTXCall &Call,
                        llvm::Value *Amount);

/// Tells the mbarrier object of \p Call, if it has one, that \p Bytes have been
/// written.
void completeTransaction(llvm::IRBuilderBase &B, const PTXCall &Call,
                         llvm::Value *Bytes);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H
