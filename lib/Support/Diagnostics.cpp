//===- Diagnostics.cpp - Located errors and warnings ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Diagnostics.h"
#include <utility>

using namespace llvm;
using namespace ptx2spv;

static SourceMgr::DiagKind kindOf(Severity Level) {
  switch (Level) {
  case Severity::Error:
    return SourceMgr::DK_Error;
  case Severity::Warning:
    return SourceMgr::DK_Warning;
  case Severity::Remark:
    return SourceMgr::DK_Remark;
  case Severity::Note:
    return SourceMgr::DK_Note;
  }
  llvm_unreachable("unknown severity");
}

void Diagnostic::print(raw_ostream &OS) const {
  SourceMgr NoSources;
  SMDiagnostic(NoSources, SMLoc(), File, Line ? int(Line) : -1, int(Column) - 1,
               kindOf(Level), Message, SourceLine, {})
      .print(nullptr, OS);
}

void DiagnosticEngine::report(Severity Level, SMLoc Loc, const Twine &Message) {
  SMDiagnostic D = Sources.GetMessage(Loc, kindOf(Level), Message);
  report({Level, D.getFilename().str(), unsigned(D.getLineNo()),
          unsigned(D.getColumnNo() + 1), D.getMessage().str(),
          D.getLineContents().str()});
}

void DiagnosticEngine::report(Diagnostic D) {
  Errors += D.Level == Severity::Error;
  Messages.push_back(std::move(D));
}

std::vector<Diagnostic> DiagnosticEngine::take() {
  Errors = 0;
  return std::exchange(Messages, {});
}
