//===- Source.h - From a file's bytes to PTX text ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_SOURCE_H
#define PTX2SPV_LIB_SYNTAX_SOURCE_H

#include "ptx2spv/Support/DiagnosticEngine.h"
#include <optional>

namespace ptx2spv::ptx {

/// Gives \p Diags a clean copy of \p File, and returns its text. If the file is
/// something else than PTX, says what it is and returns nothing.
std::optional<llvm::StringRef> loadSource(llvm::MemoryBufferRef File,
                                          DiagnosticEngine &Diags);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_SOURCE_H
