//===- SeparateKernels.h - Own callees for each kernel ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel must not depend on its neighbours. So a function whose code depends
// on its kernel, as the offset of a shared variable does, is copied for each.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_SEPARATEKERNELS_H
#define PTX2SPV_TRANSFORMS_UTILS_SEPARATEKERNELS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Function.h"

namespace ptx2spv {

/// A kernel, followed by functions that no other kernel calls.
using KernelFunctions = llvm::SmallVector<llvm::Function *, 2>;

/// Copies those of \p Functions that several kernels reach, until each kernel
/// has its own. \p Functions must include all that call one of them. Kernels
/// that are not \p Wanted are left out, and go on sharing the originals.
llvm::SmallVector<KernelFunctions>
separateKernels(llvm::ArrayRef<llvm::Function *> Functions,
                llvm::function_ref<bool(llvm::Function &)> Wanted = nullptr);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_SEPARATEKERNELS_H
