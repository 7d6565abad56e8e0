//===- CallOrder.h - Who calls whom -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_CALLORDER_H
#define PTX2SPV_TRANSFORMS_CALLORDER_H

#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace ptx2spv {

/// Functions that all reach each other by direct calls.
struct CallComponent {
  llvm::SmallVector<llvm::Function *, 1> Functions;
  bool IsRecursive = false;
};

/// The functions that \p M defines, callees first. Unlike llvm::CallGraph, this
/// looks only at their uses, and not at every instruction.
std::vector<CallComponent> calleesFirst(llvm::Module &M);

/// The same order, for the stages that come after recursion is gone.
llvm::SmallVector<llvm::Function *> functionsCalleesFirst(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_CALLORDER_H
