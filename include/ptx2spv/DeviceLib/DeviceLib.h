//===- DeviceLib.h - What SPIR-V lacks, as library code ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The library is freestanding C++ that Clang compiles for NVPTX during the
// build. It is linked before threads and address spaces are lowered, and after
// arithmetic is: there, `/` and `sqrt` are the device's own.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_DEVICELIB_H
#define PTX2SPV_DEVICELIB_DEVICELIB_H

#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Calls the library's `__ptx2spv_<Name>`, which has the types given here.
llvm::CallInst *callDeviceLib(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                              llvm::Type *Result,
                              llvm::ArrayRef<llvm::Value *> Arguments);
bool isDeviceLibCall(const llvm::Value &V, llvm::StringRef Name);

/// Defines the library functions that \p M declares, and what they use.
/// Returns whether there were any.
bool linkDeviceLib(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_DEVICELIB_DEVICELIB_H
