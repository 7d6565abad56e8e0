//===- StandIn.h - One work-item that runs all threads ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_STANDIN_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_STANDIN_H

#include "Rounds.h"

namespace ptx2spv {

/// The shared memory that lets one work-item stand in for all the threads of
/// the \p Regions of a kernel, unless none can.
std::optional<uint64_t> bytesToStandIn(llvm::ArrayRef<Resumption> Regions);

/// Emits code by which the block hands \p Region to its first thread, in the
/// scratch memory \p Records. A barrier just before \p B moves into that code,
/// and another must follow it. The region's function is replaced.
void emitStandIn(llvm::IRBuilderBase &B, const Resumption &Region,
                 llvm::Value *State, llvm::Value *Records);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_STANDIN_H
