//===- Promote.h - Turning variables into SSA values ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IR_PROMOTE_H
#define PTX2SPV_IR_PROMOTE_H

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace ptx2spv {

/// Like PromoteMemToReg, but a variable takes time for its own accesses and
/// phis, not for all blocks. It may add blocks, and keeps \p Dominators up to
/// date. Each variable is only loaded and stored, whole.
///
/// False if it has reached limits::PhiOperands, and left the rest in memory.
bool promoteVariables(llvm::ArrayRef<llvm::AllocaInst *> Variables,
                      llvm::DominatorTree &Dominators);

} // namespace ptx2spv

#endif // PTX2SPV_IR_PROMOTE_H
