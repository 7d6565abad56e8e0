//===- DiagnosticEngine.h - Collecting diagnostics --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_DIAGNOSTICENGINE_H
#define PTX2SPV_SUPPORT_DIAGNOSTICENGINE_H

#include "ptx2spv/Support/Diagnostics.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/SourceMgr.h"
#include <deque>
#include <vector>

namespace ptx2spv {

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

#endif // PTX2SPV_SUPPORT_DIAGNOSTICENGINE_H
