//===- Block.h - The shape of a block ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_BLOCK_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_BLOCK_H

#include "../../DeviceLib/Threads/Protocol.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include <array>

namespace ptx2spv {

inline constexpr unsigned MaxBlockSize = 1024;

/// The thread's linear index in its block.
llvm::Value *readThreadIndex(llvm::IRBuilderBase &B);
/// The number of threads in the block.
llvm::Value *readBlockSize(llvm::IRBuilderBase &B);
/// The lanes that exist in the warp of thread \p Thread.
llvm::Value *readExistingLanes(llvm::IRBuilderBase &B, llvm::Value *Thread);

using BlockShape = std::array<unsigned, 3>;

/// The shape that \p Kernel must be launched with, if it has one.
std::optional<BlockShape> requiredShape(const llvm::Function &Kernel);
/// The most warps that \p Kernel can be launched with.
unsigned maxWarps(const llvm::Function &Kernel);

/// Adds \p Bytes of shared memory for the use of one kernel.
llvm::GlobalVariable *createScratch(llvm::Module &M, const llvm::Twine &Name,
                                    unsigned Bytes);

inline bool isInDeviceLib(const llvm::Function &F) {
  return F.hasFnAttribute("ptx2spv-library");
}

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// The functions that hold one of \p Instructions, or call one that does.
FunctionSet functionsRunning(llvm::ArrayRef<llvm::Instruction *> Instructions);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_BLOCK_H
