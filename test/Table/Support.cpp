//===- Support.cpp - The page on what is supported ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "ptx2spv/Syntax/Table.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace ptx2spv::ptx;

namespace {

/// What a set of operations of one opcode has between them.
struct Summary {
  /// The modifiers that all of them have, in order, and those that any has.
  SmallVector<Mod> Common;
  SmallSetVector<Mod, 32> Modifiers;
  SmallSetVector<ptx2spv::ptx::Type, 32> Types;
  bool IsEmpty = true;

  void add(const Operation &Op) {
    if (std::exchange(IsEmpty, false))
      append_range(Common, Op.modifiers());
    erase_if(Common, [&](Mod M) { return !Op.has(M); });
    Modifiers.insert(Op.modifiers().begin(), Op.modifiers().end());
    Types.insert(Op.types().begin(), Op.types().end());
  }

  std::string name(Opcode Code) const {
    std::string Text = spelling(Code).str();
    for (Mod M : Common)
      Text += "." + spelling(M).str();
    return "`" + Text + "`";
  }
};

using Summaries = std::map<Opcode, Summary>;

template <typename Range> std::string listWords(const Range &Words) {
  auto Sorted = to_vector(Words);
  sort(Sorted);
  std::vector<std::string> Texts;
  for (auto Word : Sorted)
    Texts.push_back("." + spelling(Word).str());
  return Texts.empty() ? "" : "`" + join(Texts, " ") + "`";
}

void printRows(raw_ostream &OS, const Summaries &Rows) {
  OS << "| Instruction | Types | Other modifiers |\n| --- | --- | --- |\n";
  for (const auto &[Code, Row] : Rows) {
    auto Others = make_filter_range(Row.Modifiers, [&Row = Row](Mod M) {
      return !is_contained(Row.Common, M);
    });
    OS << formatv("| {0} | {1} | {2} |\n", Row.name(Code), listWords(Row.Types),
                  listWords(Others));
  }
}

constexpr StringLiteral Introduction = R"(# Supported instructions

ptx2spv reads and checks every instruction of PTX ISA 9.4. Each valid form is [translated](#translated), is a
[hint](#hints) that becomes nothing, or is [refused](#refused). A refusal names the feature and the kernel, and
`--keep-going` translates the module's other kernels.

A row gathers the forms of an instruction: the PTX manual says which of its types and modifiers go together. This page
is generated from the instruction table in `lib/Syntax/Table/Forms`, by `build/bin/ptx-table support > docs/support.md`.
)";

} // namespace

void printSupport(raw_ostream &OS) {
  std::map<StringRef, Summaries> BySection, ByFeature;
  Summaries Hints;
  for (const Form *F : allForms())
    forEachOperation(*F, [&](const Operation &Op) {
      Support Kind = Op.support();
      Summaries &Group = Kind == Support::Hint ? Hints
                         : Kind == Support::Refused
                             ? ByFeature[Op.missingFeature()]
                             : BySection[sectionOf(*F)];
      Group[Op.opcode()].add(Op);
    });

  OS << Introduction << "\n## Refused\n\n"
     << "| Feature | Among the forms of |\n| --- | --- |\n";
  for (const auto &[Feature, Rows] : ByFeature) {
    std::vector<std::string> Names;
    for (const auto &[Code, Row] : Rows)
      Names.push_back(Row.name(Code));
    OS << formatv("| {0} | {1} |\n", Feature, join(Names, ", "));
  }

  OS << "\n## Hints\n\nDoing nothing is a full translation of these.\n\n";
  printRows(OS, Hints);

  OS << "\n## Translated\n";
  for (const auto &[Section, Rows] : BySection) {
    OS << "\n### " << Section << "\n\n";
    printRows(OS, Rows);
  }
}
