//===- AddressTrace.h - Which integers are addresses ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_INTERFACE_ADDRESSTRACE_H
#define PTX2SPV_LIB_TRANSFORMS_INTERFACE_ADDRESSTRACE_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

namespace ptx2spv {

/// The 64-bit integers of \p M that the kernel ABI's rule finds to be used as
/// addresses.
llvm::DenseSet<const llvm::Value *> traceAddresses(const llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_INTERFACE_ADDRESSTRACE_H
