//===- Windows.h - Where generic addresses of each space lie ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A generic address is a global one, or else the sum of a window's start and an
// address in the window's space. No device's pointer looks like that: each has
// at most 57 bits, and copies of the last above them.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_WINDOWS_H
#define PTX2SPV_TRANSFORMS_UTILS_WINDOWS_H

#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Kernel parameters are in local memory, but `isspacep` tells them from it.
inline bool isLocalSpace(unsigned Space) {
  return Space == nvvm::Local || Space == nvvm::Param;
}

inline bool hasWindow(unsigned Space) {
  return Space == nvvm::Shared || isLocalSpace(Space);
}

/// The high half of the generic addresses in the window of \p Space.
constexpr uint32_t windowOf(unsigned Space) { return 0x7f700000 + Space; }

inline llvm::Value *isInWindow(llvm::IRBuilderBase &B, llvm::Value *Address,
                               unsigned Space) {
  llvm::Value *High = B.CreateTrunc(B.CreateLShr(Address, 32), B.getInt32Ty());
  return B.CreateICmpEQ(High, B.getInt32(windowOf(Space)));
}

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_WINDOWS_H
