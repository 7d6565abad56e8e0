//===- Requirements.h - What a module needs of a device ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_EMIT_REFLECTION_REQUIREMENTS_H
#define PTX2SPV_LIB_EMIT_REFLECTION_REQUIREMENTS_H

#include "llvm/IR/Module.h"
#include <set>

namespace ptx2spv {

/// The `requires` of docs/abi.md, for a lowered module.
std::set<llvm::StringRef> requirementsOf(const llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_EMIT_REFLECTION_REQUIREMENTS_H
