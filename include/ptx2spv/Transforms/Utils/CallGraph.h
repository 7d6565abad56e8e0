//===- CallGraph.h - Who calls whom -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_CALLGRAPH_H
#define PTX2SPV_TRANSFORMS_UTILS_CALLGRAPH_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include <vector>

namespace ptx2spv {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// The direct calls of \p F.
llvm::SmallVector<llvm::CallInst *> callsOf(llvm::Function &F);

/// The functions that are, hold or name one of \p Values, and then all that
/// call those.
FunctionSet functionsReaching(llvm::ArrayRef<llvm::Value *> Values);

template <typename Range> FunctionSet functionsReaching(const Range &Values) {
  return functionsReaching(
      llvm::ArrayRef(llvm::to_vector_of<llvm::Value *>(Values)));
}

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

#endif // PTX2SPV_TRANSFORMS_UTILS_CALLGRAPH_H
