//===- Ways.h - The ways to lower meetings ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_WAYS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_WAYS_H

#include "Block.h"
#include "Meeting.h"

namespace ptx2spv {

/// Waits for the whole block, and orders its shared and global memory.
void emitBlockBarrier(llvm::IRBuilderBase &B);

/// Lowers every meeting to barriers and exchange through local memory. The
/// block must be together at each.
void lowerTogether(llvm::Function &Kernel);

/// Lowers the meetings within warps to sub-group instructions. The warp must be
/// together at each, and must be one sub-group.
void lowerToSubGroups(llvm::Function &Kernel);

/// Whether the sub-groups of this launch are its warps. With \p WholeRows,
/// `%ntid.x` must also be a multiple of the warp size.
llvm::Value *emitSubGroupGuard(llvm::IRBuilderBase &B, bool WholeRows);

/// Lowers every meeting, wherever it is, by making the kernel resumable.
void lowerResumable(llvm::Function &Kernel);

/// Whether PoCL may miscompile the meetings of \p Kernel once they are
/// barriers.
bool mayMisleadPoCL(llvm::Function &Kernel);
/// Prevents that, with code that never runs.
void steerPoCL(llvm::Function &Kernel);

/// The functions that have a loop, or call one that does.
FunctionSet findLoopingFunctions(llvm::Module &M);
/// Whether PoCL may add barriers to a loop that only a part of the block runs.
/// steerPoCL() prevents that too.
bool mayGetFalseBarriers(llvm::Function &Kernel, const FunctionSet &Looping,
                         const FunctionSet &Varying);
/// Prevents that in a kernel without meetings, with a return that no thread
/// takes.
void feignEarlyReturn(llvm::Function &Kernel);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_WAYS_H
