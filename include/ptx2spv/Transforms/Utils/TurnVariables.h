//===- TurnVariables.h - The variables of a folded block --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Threads that take turns in one work-item each need their own variables. But
// a local variable has the same address in every thread, and a program may pass
// it from one to another. So the copies are made only once the addresses that
// it can see have become numbers.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_TURNVARIABLES_H
#define PTX2SPV_TRANSFORMS_UTILS_TURNVARIABLES_H

#include "llvm/IR/Instructions.h"

namespace ptx2spv {

/// Records that a kernel needs its variables for each of \p Turns values of
/// \p Turn. Its block must dominate all that uses them beyond the entry block.
void requestTurnVariables(llvm::PHINode &Turn, unsigned Turns);

/// Makes each such variable an array, of which each turn uses one element.
void createTurnVariables(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_TURNVARIABLES_H
