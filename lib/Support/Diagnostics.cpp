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

using namespace llvm;
using namespace ptx2spv;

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
