//===- Rounds.h - The loop that resumes threads -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_ROUNDS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_ROUNDS_H

#include "PollingRegions.h"
#include "ptx2spv/Support/TargetEnv.h"
#include "ptx2spv/Transforms/Utils/Frames.h"

namespace ptx2spv {

/// Outlined code that has become resumable. Its function now also takes a
/// frame, local variables, a mailbox and a lane.
struct Resumption : Outlined {
  llvm::Function *Resume;
  FrameLayout Frame, Locals;
};

/// Reads of special registers, each with the position of its argument.
using RegisterReads =
    llvm::SmallVector<std::pair<llvm::Instruction *, unsigned>>;
/// Has \p B read the special registers that \p Body does, and adds them to
/// \p Arguments. Drivers inline a function that reads one itself.
RegisterReads passRegisters(llvm::IRBuilderBase &B, llvm::Function &Body,
                            llvm::SmallVectorImpl<llvm::Value *> &Arguments);

/// Replaces the call with a loop that resumes the threads until all return, or
/// if it \p Parks, until they only poll.
void emitKernelRounds(const Resumption &Body, bool Parks);
/// The same, for all the regions of one kernel.
void emitRegionRounds(llvm::ArrayRef<Resumption> Regions,
                      const TargetEnv &Device);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_ROUNDS_H
