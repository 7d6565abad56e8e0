//===- Printer.cpp - A checked module as text -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Names and blocks are printed as they were written, so that every name still
// means the same, to debug sections too. Constants are printed folded, and
// modifiers in the manual's order.
//
//===----------------------------------------------------------------------===//

#include "Printer.h"
#include "Lexer.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace ptx2spv::ptx {

/// Prints source text without its comments, and with single spaces.
void Printer::printText(StringRef Text, bool KeepLines) {
  Lexer Lex(Text);
  const char *PreviousEnd = Text.begin();
  Token T;
  for (Lex.lex(T); !T.is(Token::End); Lex.lex(T)) {
    StringRef Gap(PreviousEnd, T.Text.begin() - PreviousEnd);
    if (!Gap.empty())
      OS << (KeepLines && Gap.contains('\n') ? '\n' : ' ');
    OS << T.Text.rtrim();
    PreviousEnd = T.Text.end();
  }
}

void Printer::printModule() {
  ArrayRef<Directive> Directives = M.Directives;
  for (size_t I = 0;; ++I) {
    for (; !Directives.empty() && Directives.front().Position == I;
         Directives = Directives.drop_front()) {
      StringRef Text = Directives.front().Text;
      printText(Text, /*KeepLines=*/Text.ends_with("}"));
      OS << '\n';
    }
    if (I == M.Symbols.size())
      return;
    const Symbol &S = *M.Symbols[I];
    if (const auto *F = dyn_cast<Function>(&S); F && F->HasBody) {
      printFunction(*F);
    } else if (!S.InBlock) {
      printDeclaration(S);
      OS << '\n';
    }
  }
}

void Printer::printDeclaration(const Symbol &S) {
  if (const auto *V = dyn_cast<Variable>(&S))
    printVariable(*V);
  else
    printHeader(cast<Function>(S));
  OS << ';';
}

void Printer::printLinkage(const Symbol &S) {
  static constexpr const char *Spellings[] = {"", ".visible ", ".extern ",
                                              ".weak ", ".common "};
  OS << Spellings[unsigned(S.Link)];
}

void Printer::printVariable(const Variable &V) {
  printLinkage(V);
  OS << '.' << spelling(V.StateSpace) << ' ';
  if (!V.Attributes.empty()) {
    printText(V.Attributes);
    OS << ' ';
  }
  if (V.HasAlignment)
    OS << ".align " << V.Alignment << ' ';
  if (V.VectorWidth != 1)
    OS << ".v" << unsigned(V.VectorWidth) << ' ';
  OS << '.' << spelling(V.ElementType) << ' ';
  if (V.PointsTo) {
    OS << ".ptr ";
    if (V.PointsTo != Space::Generic)
      OS << '.' << spelling(*V.PointsTo) << ' ';
    if (V.PointeeAlignment)
      OS << ".align " << V.PointeeAlignment << ' ';
  }
  OS << V.Name;
  for (uint64_t Extent : V.Dimensions)
    OS << '[' << (Extent ? utostr(Extent) : "") << ']';

  if (!V.Properties.empty()) {
    OS << " = ";
    printText(V.Properties);
  } else if (V.HasInitializer) {
    OS << " = ";
    SmallVector<uint64_t> Extents(V.Dimensions);
    if (V.VectorWidth != 1)
      Extents.push_back(V.VectorWidth);
    Relocations = V.Relocations;
    uint64_t Offset = 0;
    printInitialList(V, Extents, Offset);
  }
}

void Printer::printInitialList(const Variable &V, ArrayRef<uint64_t> Extents,
                               uint64_t &Offset) {
  if (Extents.empty())
    return printInitialValue(V, Offset);
  OS << '{';
  ListSeparator Separator;
  for (uint64_t I = 0; I != Extents.front() && Offset < V.Bytes.size(); ++I) {
    OS << Separator;
    printInitialList(V, Extents.drop_front(), Offset);
  }
  OS << '}';
}

void Printer::printInitialValue(const Variable &V, uint64_t &Offset) {
  unsigned Size = bitsOf(V.ElementType) / 8;
  uint64_t Bits = 0;
  for (uint8_t Byte : reverse(V.Bytes.slice(Offset, Size)))
    Bits = Bits << 8 | Byte;

  if (!Relocations.empty() && Relocations.front().Offset == Offset) {
    printRelocation(Relocations.front());
    Relocations = Relocations.drop_front();
  } else if (isFloat(V.ElementType)) {
    printFloat(Bits, Size == 4);
  } else if (isSigned(V.ElementType)) {
    OS << SignExtend64(Bits, Size * 8);
  } else {
    OS << Bits;
  }
  Offset += Size;
}

void Printer::printRelocation(const Relocation &R) {
  if (R.Size == 1)
    OS << "0x" << utohexstr(0xffULL << 8 * R.Byte) << '(';
  // Before 3.1 the address of a global is generic, and there is no word for it.
  const auto *V = dyn_cast<Variable>(R.Target);
  bool IsImplied = M.Version < 31 && V && V->StateSpace == Space::Global;
  if (R.IsGeneric && !IsImplied)
    OS << "generic(" << R.Target->Name << ')';
  else
    OS << R.Target->Name;
  printOffset(R.Addend);
  if (R.Size == 1)
    OS << ')';
}

void Printer::printSignature(const Function &F) {
  auto PrintList = [&](ArrayRef<Variable *> List) {
    OS << '(';
    interleaveComma(List, OS, [&](const Variable *V) { printVariable(*V); });
    OS << ')';
  };
  if (!F.Results.empty()) {
    PrintList(F.Results);
    OS << ' ';
  }
  OS << F.Name;
  if (M.Version >= 14 || !F.IsKernel || !F.HasBody)
    PrintList(F.Parameters);
  if (!F.Tuning.empty()) {
    OS << ' ';
    printText(F.Tuning);
  }
}

void Printer::printHeader(const Function &F) {
  printLinkage(F);
  OS << (F.IsKernel ? ".entry " : ".func ");
  if (!F.Attributes.empty()) {
    printText(F.Attributes);
    OS << ' ';
  }
  printSignature(F);
}

/// ptxas takes `+-4`, but not `-4`.
void Printer::printOffset(int64_t Offset) {
  if (Offset)
    OS << '+' << Offset;
}

void Printer::printFloat(uint64_t Bits, bool IsSingle) {
  OS << (IsSingle ? "0f" : "0d")
     << format_hex_no_prefix(Bits, IsSingle ? 8 : 16, /*Upper=*/true);
}

void print(const Module &M, raw_ostream &OS) { Printer(M, OS).printModule(); }

} // namespace ptx2spv::ptx
