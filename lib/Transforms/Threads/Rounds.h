//===- Rounds.h - The loop that resumes threads -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_ROUNDS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_ROUNDS_H

#include "ptx2spv/Support/TargetEnv.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Frames.h"

namespace ptx2spv {

/// A kernel's call of a function that has become resumable. That function now
/// also takes a frame, local variables, a mailbox and a lane.
struct Resumption {
  llvm::CallInst *Call;
  llvm::Function *Resume;
  FrameLayout Frame, Locals;
};

/// Replaces the call with a loop that resumes the threads until all return.
void emitRounds(const Resumption &Body);
/// The same, for all the regions of one kernel.
void emitRounds(llvm::ArrayRef<Resumption> Regions, const FunctionSet &Varying,
                const TargetEnv &Device);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_ROUNDS_H
