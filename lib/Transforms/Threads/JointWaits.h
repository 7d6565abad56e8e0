//===- JointWaits.h - Waits that are barriers -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_JOINTWAITS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_JOINTWAITS_H

#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

/// Replaces the polling loops of \p Kernel by barriers, if the whole block
/// waits for one word of shared memory in each.
void replaceJointWaits(llvm::Function &Kernel, const FunctionSet &Varying);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_JOINTWAITS_H
