//===- Table.cpp - Finding forms in the table's text ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A module uses few of the opcodes, so start-up only finds where each entry is,
// and an opcode's forms are compiled when it is first met.
//
//===----------------------------------------------------------------------===//

#include "Forms/Families.h"
#include "Notation.h"
#include "llvm/ADT/StringExtras.h"
#include <mutex>

using namespace llvm;

namespace ptx2spv::ptx {
namespace {

class Table {
public:
  Table() {
    for (StringRef Text :
         {IntegerText, FloatText, ComparisonText, ConversionText, MemoryText,
          AtomicText, ControlText, SynchronizationText, AsyncCopyText,
          TensorMapText, MultiGPUText, MatrixText, TensorCoreText, TextureText,
          VideoText})
      index(Text);
    Section Common = index(CommonText);
    Form Rules;
    for (StringRef Rule : Common.Rules)
      readNotation(Rule, Sets, Rules);
    CommonRequirements = std::move(Rules.Requirements);
  }

  ArrayRef<Form> formsOf(Opcode Code) {
    Instruction &I = Instructions[unsigned(Code)];
    std::call_once(I.Compiled, [&] {
      I.Forms.reserve(I.Entries.size());
      for (const Entry &E : I.Entries) {
        Form &F = I.Forms.emplace_back();
        F.Code = Code;
        F.Section = E.Parent.Title;
        readNotation(E.Text, Sets, F);
        for (StringRef Rule : E.Parent.Rules)
          readNotation(Rule, Sets, F);
      }
    });
    return I.Forms;
  }

  std::vector<Requirement> CommonRequirements;

private:
  struct Section {
    StringRef Title;
    SmallVector<StringRef, 4> Rules;
  };
  struct Entry {
    StringRef Text;
    Section Parent;
  };
  struct Instruction {
    std::vector<Entry> Entries;
    std::once_flag Compiled;
    std::vector<Form> Forms;
  };

  /// Removes from \p Text its first line, and the indented lines after that.
  static StringRef takeParagraph(StringRef &Text) {
    size_t End = Text.find('\n');
    while (End < Text.size() - 1 && Text[End + 1] == ' ')
      End = Text.find('\n', End + 1);
    StringRef Paragraph = Text.take_front(End);
    Text = Text.substr(Paragraph.size() + 1);
    return Paragraph;
  }

  /// Returns the last section of \p Text.
  Section index(StringRef Text) {
    Section Current;
    while (!Text.empty()) {
      StringRef Paragraph = takeParagraph(Text);
      if (Paragraph.empty() || Paragraph.starts_with("//"))
        continue;
      if (Paragraph.consume_front("= ")) {
        Current = {Paragraph};
      } else if (Paragraph.consume_front(".") || Paragraph.consume_front("$")) {
        auto [Name, Meaning] = Paragraph.split('=');
        [[maybe_unused]] bool IsNew =
            Sets.try_emplace(Name.trim(), Meaning).second;
        assert(IsNew && !Word::parse(Name.trim()) && "the name is taken");
      } else if (isRule(Paragraph)) {
        Current.Rules.push_back(Paragraph);
      } else {
        StringRef Names = Paragraph.substr(0, Paragraph.find_first_of(".{ \n"));
        for (StringRef Name : split(Names, '|'))
          Instructions[unsigned(parseOpcode(Name).value())].Entries.push_back(
              {Paragraph, Current});
      }
    }
    return Current;
  }

  NamedSets Sets;
  std::array<Instruction, OpcodeCount> Instructions;
};

Table &table() {
  static Table Instance;
  return Instance;
}

} // namespace

ArrayRef<Form> formsOf(Opcode Code) { return table().formsOf(Code); }

ArrayRef<Requirement> commonRequirements() {
  return table().CommonRequirements;
}

StringRef sectionOf(const Form &F) { return F.Section; }

std::vector<const Form *> allForms() {
  std::vector<const Form *> Forms;
  for (unsigned Code = 0; Code != OpcodeCount; ++Code)
    for (const Form &F : formsOf(Opcode(Code)))
      Forms.push_back(&F);
  return Forms;
}

} // namespace ptx2spv::ptx
