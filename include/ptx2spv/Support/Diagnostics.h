//===- Diagnostics.h - Located errors and warnings --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_DIAGNOSTICS_H
#define PTX2SPV_SUPPORT_DIAGNOSTICS_H

#include "llvm/Support/raw_ostream.h"
#include <string>

namespace ptx2spv {

enum class Severity { Error, Warning, Remark, Note };

/// A message that owns its text, so that it outlives the source.
struct Diagnostic {
  Severity Level = Severity::Error;
  std::string File;
  /// Counted from 1; 0 where unknown.
  unsigned Line = 0;
  unsigned Column = 0;
  std::string Message;
  /// The line, or the part of a very long one that is near the column.
  std::string SourceLine;
  /// How many bytes of the line come before SourceLine.
  unsigned SourceOffset = 0;

  /// Prints `FILE:LINE:COL: error: ...`, the source line and a caret. Control
  /// characters and invalid UTF-8 are escaped.
  void print(llvm::raw_ostream &OS) const;
};

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_DIAGNOSTICS_H
