//===- NVVM.h - Conventions of NVPTX IR -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_NVVM_H
#define PTX2SPV_SUPPORT_NVVM_H

#include "llvm/ADT/StringRef.h"

namespace ptx2spv::nvvm {

inline constexpr llvm::StringLiteral Triple = "nvptx64-nvidia-cuda";
inline constexpr llvm::StringLiteral DataLayout =
    "e-i64:64-i128:128-v16:16-v32:32-n16:32:64";

enum AddressSpace : unsigned {
  Generic = 0,
  Global = 1,
  Shared = 3,
  Const = 4,
  Local = 5,
  Param = 101,
};

// Launch bounds, as function attributes. The first two hold "X,Y,Z".
inline constexpr llvm::StringLiteral MaxThreadsAttr = "nvvm.maxntid";
inline constexpr llvm::StringLiteral RequiredThreadsAttr = "nvvm.reqntid";
inline constexpr llvm::StringLiteral MinBlocksAttr = "nvvm.minctasm";

} // namespace ptx2spv::nvvm

#endif // PTX2SPV_SUPPORT_NVVM_H
