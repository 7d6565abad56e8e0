//===- Plugin.h - What Clang lacks for CUDA programs ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the host's code is made to call is in
// ptx2spv-cuda/detail/registration.h.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_CC_PLUGIN_PLUGIN_H
#define PTX2SPV_TOOLS_PTX_CC_PLUGIN_PLUGIN_H

#include "llvm/IR/Module.h"

namespace ptx2spv::cc {

// Each returns whether it changed the module.
bool callLibdevice(llvm::Module &M);
bool widenConversions(llvm::Module &M);
bool lowerManagedOnDevice(llvm::Module &M);
bool lowerManagedOnHost(llvm::Module &M);
bool rejoinStaticVariables(llvm::Module &M);
bool keepInstancesApart(llvm::Module &M);
bool listRelocatableUnit(llvm::Module &M);
bool registerFirst(llvm::Module &M);

} // namespace ptx2spv::cc

#endif // PTX2SPV_TOOLS_PTX_CC_PLUGIN_PLUGIN_H
