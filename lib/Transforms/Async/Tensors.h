//===- Tensors.h - Tensor maps and tensor memory ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_ASYNC_TENSORS_H
#define PTX2SPV_LIB_TRANSFORMS_ASYNC_TENSORS_H

#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"

namespace ptx2spv {

/// Lowers `tensormap` and the copies through a tensor map.
std::optional<Values> lowerTensorMapCall(llvm::IRBuilderBase &B,
                                         const PTXCall &Call);

/// Lowers `tcgen05`, and invalidates \p AM if there was any.
bool lowerTensorMemory(llvm::Module &M, llvm::ModuleAnalysisManager &AM,
                       const LoweringOptions &Options);

/// Sets the status unless a descriptor \p IsSupported. The thread goes on,
/// since an exit would slow the kernels that never fail.
void checkDescriptor(llvm::IRBuilderBase &B, llvm::Value *IsSupported);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_ASYNC_TENSORS_H
