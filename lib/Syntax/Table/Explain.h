//===- Explain.h - Why a mnemonic is not valid ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_TABLE_EXPLAIN_H
#define PTX2SPV_LIB_SYNTAX_TABLE_EXPLAIN_H

#include "Form.h"
#include "llvm/Support/SMLoc.h"

namespace ptx2spv::ptx {

struct Mistake {
  llvm::SMLoc Loc;
  std::string Message;
};

/// "a, b or c".
std::string listChoices(llvm::ArrayRef<std::string> Choices);

/// "8.5" for 85.
std::string versionText(unsigned Version);

/// Says what is wrong with \p Text, which matches no form.
Mistake explainMismatch(llvm::StringRef Text);

/// Says why \p Op, written as \p Text, is not available on \p P.
Mistake explainUnavailable(llvm::StringRef Text, const Operation &Op,
                           Platform P);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_TABLE_EXPLAIN_H
