//===- Diagnostics.cpp - Located errors and warnings ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/raw_ostream.h"
#include <utility>

using namespace llvm;
using namespace ptx2spv;

/// How much of a line is shown on each side of the column.
static constexpr size_t Context = 160;

/// Keeps the input's bytes from reaching a terminal as anything but text.
static std::string escape(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    size_t Size = getNumBytesForUTF8(Text.front());
    StringRef Character = Text.take_front(Size);
    if (Character == "\t" || Character == "\n" ||
        sys::unicode::columnWidthUTF8(Character) >= 0) {
      Result += Character;
    } else {
      Size = 1;
      Result += "\\x" + toHex(Text.take_front());
    }
    Text = Text.drop_front(Size);
  }
  return Result;
}

/// White space that is as wide as \p Text.
static std::string blank(StringRef Text) {
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, '\t');
  auto Spaces = [](StringRef Piece) {
    return std::string(std::max(0, sys::unicode::columnWidthUTF8(Piece)), ' ');
  };
  return join(map_range(Pieces, Spaces), "\t");
}

static raw_ostream &printSeverity(raw_ostream &OS, Severity Level) {
  switch (Level) {
  case Severity::Error:
    return WithColor::error(OS);
  case Severity::Warning:
    return WithColor::warning(OS);
  case Severity::Remark:
    return WithColor::remark(OS);
  case Severity::Note:
    return WithColor::note(OS);
  }
  llvm_unreachable("unknown severity");
}

void Diagnostic::print(raw_ostream &OS) const {
  if (!File.empty()) {
    WithColor Bold(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true);
    OS << (File == "-" ? "<stdin>" : escape(File));
    if (Line)
      OS << ':' << Line;
    if (Line && Column)
      OS << ':' << Column;
    OS << ": ";
  }
  printSeverity(OS, Level);
  WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << escape(Message);
  OS << '\n';

  if (SourceLine.empty() || Column <= SourceOffset)
    return;
  StringRef Before =
      StringRef(SourceLine).take_front(Column - SourceOffset - 1);
  OS << escape(SourceLine) << '\n' << blank(escape(Before));
  WithColor(OS, raw_ostream::GREEN, /*Bold=*/true) << '^';
  OS << '\n';
}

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
