//===- Strategies.h - How meetings are lowered ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_STRATEGIES_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_STRATEGIES_H

#include "Meeting.h"
#include "PollingRegions.h"
#include "ptx2spv/Support/TargetEnv.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

/// Waits for the whole block, and orders its shared and global memory.
void emitBlockBarrier(llvm::IRBuilderBase &B);

/// Lowers every meeting to barriers and exchange through local memory. The
/// block must be together at each.
void lowerTogether(llvm::Function &Kernel);

/// Lowers the meetings within warps to sub-group instructions. The warp must be
/// together at each, and must be one sub-group. If that is so only where
/// \p Guard is true, the meetings stay for where it is not.
void lowerToSubGroups(llvm::Function &Kernel, llvm::Value *Guard);

/// Whether the sub-groups of this launch are its warps. With \p WholeRows,
/// `%ntid.x` must also be a multiple of the warp size.
llvm::Value *emitSubGroupGuard(llvm::IRBuilderBase &B, bool WholeRows);

/// Lowers every meeting, wherever it is, by making the kernel resumable. One
/// that \p Parks must be resident.
void lowerResumable(llvm::Function &Kernel, const TargetEnv &Device,
                    bool Parks = false);

/// Makes resumable only these \p Regions of one kernel.
void lowerRegions(llvm::ArrayRef<Outlined> Regions, const TargetEnv &Device);

/// Whether Quirk::RepeatedLoads may strike \p Kernel once its meetings are
/// barriers.
bool mayLoseValuesAtBarriers(llvm::Function &Kernel);
/// Prevents that, with code that never runs.
void addDecoyLoop(llvm::Function &Kernel);

/// The functions that have a loop, or call one that does.
FunctionSet findLoopingFunctions(llvm::Module &M);
/// Whether Quirk::FalseBarriers may strike. addDecoyLoop() prevents that too.
bool mayGetFalseBarriers(llvm::Function &Kernel, const FunctionSet &Looping,
                         const FunctionSet &Varying);
/// Prevents that in a kernel without meetings, with a return that no thread
/// takes.
void feignEarlyReturn(llvm::Function &Kernel);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_STRATEGIES_H
