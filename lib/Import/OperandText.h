//===- OperandText.h - An instruction's operands, in a PTX call -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMPORT_OPERANDTEXT_H
#define PTX2SPV_LIB_IMPORT_OPERANDTEXT_H

#include "Expand.h"
#include "ptx2spv/Syntax/AST.h"

namespace ptx2spv {

/// How many values an operand of \p F stands for.
unsigned countValues(const ptx::Function &F, const ptx::Operand &O);

/// Whether \p O gives results of the PTX call.
bool isResult(const ptx::Operation &Op, const ptx::Operand &O);

/// Emits \p I as a call of \p Op whose text keeps the shape of the operands:
/// braces, pairs, brackets, selectors, and literals as immediates.
Values emitAsCall(llvm::IRBuilderBase &B, const ptx::Function &F,
                  const ptx::Instruction &I, const ptx::Operation &Op,
                  llvm::MutableArrayRef<llvm::Value *> Args,
                  unsigned ResultCount);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_IMPORT_OPERANDTEXT_H
