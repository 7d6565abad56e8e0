//===- Block.h - The shape of a block ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_BLOCK_H
#define PTX2SPV_TRANSFORMS_UTILS_BLOCK_H

#include "ptx2spv/Support/Dim3.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include <array>

namespace ptx2spv {

/// The thread's linear index in its block.
llvm::Value *readThreadIndex(llvm::IRBuilderBase &B);
/// The number of threads in the block.
llvm::Value *readBlockSize(llvm::IRBuilderBase &B);
/// The lanes that exist in the warp of thread \p Thread.
llvm::Value *readExistingLanes(llvm::IRBuilderBase &B, llvm::Value *Thread);

unsigned threadsIn(Dim3 Shape);

/// Whether `.reqntid` makes each row of the block a number of whole warps.
bool hasWholeRows(const llvm::Function &Kernel);

/// The most warps that \p Kernel can be launched with.
unsigned maxWarps(const llvm::Function &Kernel);

/// Adds \p Bytes of shared memory for the use of one kernel.
llvm::GlobalVariable *createScratch(llvm::Module &M, const llvm::Twine &Name,
                                    unsigned Bytes);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_BLOCK_H
