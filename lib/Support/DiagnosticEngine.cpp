//===- DiagnosticEngine.cpp - Collecting diagnostics ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/DiagnosticEngine.h"
#include <utility>

using namespace llvm;
using namespace ptx2spv;

/// How much of a line is shown on each side of the column.
static constexpr size_t Context = 160;

StringRef DiagnosticEngine::addRewrittenText(StringRef Text, SMLoc Origin) {
  return Rewritten.emplace_back(Text.str(), Origin).first;
}

void DiagnosticEngine::report(Severity Level, SMLoc Loc, const Twine &Message) {
  Diagnostic D;
  D.Level = Level;
  D.Message = Message.str();

  for (const auto &[Text, Origin] : Rewritten)
    if (Loc.getPointer() >= Text.data() &&
        Loc.getPointer() <= Text.data() + Text.size())
      Loc = Origin;

  if (unsigned Id = Sources.FindBufferContainingLoc(Loc)) {
    const MemoryBuffer &Buffer = *Sources.getMemoryBuffer(Id);
    D.File = Buffer.getBufferIdentifier();
    std::tie(D.Line, D.Column) = Sources.getLineAndColumn(Loc, Id);
    size_t Before = std::min<size_t>(D.Column - 1, Context);
    D.SourceOffset = D.Column - 1 - Before;
    D.SourceLine =
        Buffer.getBuffer()
            .substr(Loc.getPointer() - Buffer.getBufferStart() - Before,
                    Before + Context)
            .take_until([](char C) { return C == '\n' || C == '\r'; });
  }
  report(std::move(D));
}

void DiagnosticEngine::report(Diagnostic D) {
  Errors += D.Level == Severity::Error;
  Messages.push_back(std::move(D));
}

std::vector<Diagnostic> DiagnosticEngine::take() {
  Errors = 0;
  return std::exchange(Messages, {});
}
