//===- NVVM.h - Conventions of NVPTX IR -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IR_NVVM_H
#define PTX2SPV_IR_NVVM_H

#include "llvm/IR/Function.h"

namespace ptx2spv {
namespace nvvm {

inline constexpr llvm::StringLiteral Triple = "nvptx64-nvidia-cuda";
inline constexpr llvm::StringLiteral DataLayout =
    "e-i64:64-i128:128-v16:16-v32:32-n16:32:64";

inline constexpr llvm::StringLiteral Annotations = "nvvm.annotations";

enum AddressSpace : unsigned {
  Generic = 0,
  Global = 1,
  /// Not NVPTX's: only the literals for OpenCL's `printf` are there.
  Literal = 2,
  Shared = 3,
  Const = 4,
  Local = 5,
  /// The shared memory of a whole cluster. Only input has it.
  SharedCluster = 7,
  Param = 101,
};

} // namespace nvvm

inline bool isKernel(const llvm::Function &F) {
  return F.getCallingConv() == llvm::CallingConv::PTX_Kernel ||
         F.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
}

/// Whether \p F is a function that other modules may call.
inline bool isExported(const llvm::Function &F, bool Linkable) {
  return Linkable && !isKernel(F) && !F.hasLocalLinkage();
}

} // namespace ptx2spv

#endif // PTX2SPV_IR_NVVM_H
