//===- Async.h - What the passes of the Async stage share -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H
#define PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H

#include "ptx2spv/Import/PTXCall.h"

namespace ptx2spv {

/// What is at the place of \p Pointer in the shared memory of block \p Rank.
llvm::Value *mapToBlock(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                        llvm::Value *Rank);

using AddressMap = llvm::function_ref<llvm::Value *(llvm::Value *Pointer)>;

/// Has \p Emit make what \p Call does to one block, given the way to its
/// memory. For a multicast, that becomes the body of a loop.
void forEachTarget(llvm::IRBuilderBase &B, const PTXCall &Call,
                   llvm::function_ref<void(AddressMap)> Emit);

/// Tells the mbarrier object of \p Call, if it has one, that \p Bytes have been
/// written.
void completeTransaction(llvm::IRBuilderBase &B, const PTXCall &Call,
                         llvm::Value *Bytes, AddressMap InTarget = nullptr);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H
