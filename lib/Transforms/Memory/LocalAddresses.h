//===- LocalAddresses.h - Local addresses as numbers ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_LOCALADDRESSES_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_LOCALADDRESSES_H

#include "llvm/IR/Instructions.h"

namespace ptx2spv {

/// Whether \p Ty is a pointer to local memory or to a kernel's parameter.
bool isLocalPointer(const llvm::Type *Ty);

/// Rewrites \p F so that nothing sees the bits of a local pointer: what stored,
/// compared, returned or converted one now computes with an integer. Only
/// `inttoptr` then leads from one to the other. The objects that such addresses
/// come from are replaced with the address that \p Place gives them.
///
/// Parameters and results may become integers too, so this must run on a
/// function before its callers. Returns the function that replaces \p F.
llvm::Function &
numberLocalAddresses(llvm::Function &F,
                     llvm::function_ref<uint64_t(llvm::AllocaInst &)> Place);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_LOCALADDRESSES_H
