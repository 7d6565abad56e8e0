//===- AsmStatement.h - One asm call, as PTX text ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMPORT_ASMSTATEMENT_H
#define PTX2SPV_LIB_IMPORT_ASMSTATEMENT_H

#include "llvm/IR/Instructions.h"
#include "llvm/Support/Error.h"

namespace ptx2spv {

struct AsmStatement {
  /// One of `$0`, `$1`, ...: a register of its own, or a literal.
  struct Operand {
    std::string Text;
    /// Null for a literal.
    llvm::Type *RegisterType = nullptr;
    /// The argument that the register starts with, if any.
    std::optional<unsigned> Argument;
    bool IsOutput = false;
  };

  llvm::CallInst *Call = nullptr;
  llvm::SmallVector<Operand> Operands;
  /// The template with its operands put in.
  std::string Text;

  /// \p Number keeps the names apart from those of other statements.
  static llvm::Expected<AsmStatement> create(llvm::CallInst &Call,
                                             unsigned Number);

  void declareRegisters(llvm::raw_ostream &OS) const;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_IMPORT_ASMSTATEMENT_H
