//===- Checker.h - Checking instructions ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_CHECKER_H
#define PTX2SPV_SYNTAX_CHECKER_H

#include "ptx2spv/Support/DiagnosticEngine.h"
#include "ptx2spv/Syntax/AST.h"
#include <memory>

namespace ptx2spv::ptx {

/// Checks the instructions of one module against the instruction table.
class InstructionChecker {
public:
  InstructionChecker(const Module &M, DiagnosticEngine &Diags);
  ~InstructionChecker();

  /// Sets \p I's operation from \p Mnemonic, which points into the source, and
  /// fills in what its form says of each operand. Returns false after it has
  /// reported an error.
  bool check(llvm::StringRef Mnemonic, Instruction &I, const Function &F);

private:
  class Implementation;
  std::unique_ptr<Implementation> Impl;
};

/// \p Op as \p M must spell it. In PTX for sm_1x, the checker adds the `.rn` or
/// `.approx` that could not be written yet, and this takes it away again.
std::string spellingIn(const Module &M, const Operation &Op);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_CHECKER_H
