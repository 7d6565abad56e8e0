//===- Frame.h - What a thread keeps while it waits -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_FRAME_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_FRAME_H

#include "BlockOrder.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "llvm/Support/Alignment.h"

namespace ptx2spv {

/// Keeps in \p Frame each value that no longer dominates a use, because the
/// thread is resumed between the two. \p Order is from before that change, and
/// lacks only the new entry block.
FrameLayout spillToFrame(llvm::Function &F, const BlockOrder &Order,
                         llvm::Value *Frame);

/// Pointers are kept as integers, since their types will still change, and
/// booleans as bytes.
llvm::Type *storedType(llvm::Type *Ty, const llvm::DataLayout &Layout);
llvm::Value *toStored(llvm::IRBuilderBase &B, llvm::Value *V);
llvm::Value *fromStored(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *Ty);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_FRAME_H
