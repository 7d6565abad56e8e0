//===- Diagnostics.h - Located errors and warnings --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_DIAGNOSTICS_H
#define PTX2SPV_SUPPORT_DIAGNOSTICS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/SourceMgr.h"
#include <deque>
#include <string>
#include <vector>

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

/// Owns the source buffers, and collects the messages about them.
class DiagnosticEngine {
public:
  llvm::SourceMgr &sources() { return Sources; }

  /// Keeps \p Text, which stands for the source at \p Origin: messages about
  /// any part of the result are located there.
  llvm::StringRef addRewrittenText(llvm::StringRef Text, llvm::SMLoc Origin);

  void report(Severity Level, llvm::SMLoc Loc, const llvm::Twine &Message);
  void report(Diagnostic D);
  void error(llvm::SMLoc Loc, const llvm::Twine &Message) {
    report(Severity::Error, Loc, Message);
  }
  void warning(llvm::SMLoc Loc, const llvm::Twine &Message) {
    report(Severity::Warning, Loc, Message);
  }

  unsigned errorCount() const { return Errors; }
  /// Hands over the messages so far, and resets the error count.
  std::vector<Diagnostic> take();

private:
  llvm::SourceMgr Sources;
  std::deque<std::pair<std::string, llvm::SMLoc>> Rewritten;
  std::vector<Diagnostic> Messages;
  unsigned Errors = 0;
};

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_DIAGNOSTICS_H
