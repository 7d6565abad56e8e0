//===- Renumbering.h - Other numbers for address spaces ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_RENUMBERING_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_RENUMBERING_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

using SpaceMap = llvm::function_ref<unsigned(unsigned)>;

/// Gives each pointer in \p M the space that \p Map gives for its own, and each
/// function and call the conventions of SPIR-V.
void renumberSpaces(llvm::Module &M, SpaceMap Map);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_RENUMBERING_H
