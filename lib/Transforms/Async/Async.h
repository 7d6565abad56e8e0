//===- Async.h - What the passes of the Async stage share -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H
#define PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H

#include "ptx2spv/Transforms/Census.h"

namespace ptx2spv {

/// Offers each PTX call of \p All to \p Lower, with a builder just before it.
/// \p Lower returns the results, or nothing to leave the call.
bool replacePTXCalls(const Census &All,
                     llvm::function_ref<std::optional<Values>(
                         llvm::IRBuilderBase &, const PTXCall &)>
                         Lower);

/// \p Amount if the multicast mask \p Blocks names the cluster's one block;
/// else 0.
llvm::Value *ifOwnBlock(llvm::IRBuilderBase &B, llvm::Value *Blocks,
                        llvm::Value *Amount);

/// Tells the mbarrier object at \p Barrier that \p Bytes have been written.
void completeTransaction(llvm::IRBuilderBase &B, llvm::Value *Barrier,
                         llvm::Value *Bytes);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_ASYNC_ASYNC_H
