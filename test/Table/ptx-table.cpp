//===- ptx-table.cpp - The instruction table, for its tests ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   ptx-table support                prints docs/support.md
//   ptx-table forms COUNT            prints COUNT instructions of each form,
//                                    each after its .version and .target
//   ptx-table check PROLOGUE LINES   prints, for each line as the next
//                                    statement after PROLOGUE, its error or
//                                    `ok`
//
// A register is named after its type: %f32, %pred.
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Syntax/Parser.h"
#include "ptx2spv/Syntax/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::ptx;

static std::string registerOf(ptx::Type T) {
  bool IsFundamental =
      lanesOf(T) == 1 && (!isFloat(T) || spelling(T).starts_with("f"));
  return IsFundamental ? "%" + spelling(T).str()
                       : "%b" + std::to_string(bitsOf(T));
}

static std::string write(ArrayRef<OperandShape> Shapes, StringRef Separator);

static std::string write(const OperandShape &S) {
  static constexpr const char *Selectors[] = {"",       ".b1", ".h0",  ".h21",
                                              ".b7250", ".h1", ".b310"};
  switch (S.ShapeKind) {
  case OperandShape::Kind::Value:
    return registerOf(S.ValueType) + Selectors[unsigned(S.Selects)];
  case OperandShape::Kind::Constant:
    return std::to_string(S.Values.empty() ? 8 : S.Values.front().First);
  case OperandShape::Kind::Vector:
    return "{" + join(SmallVector(S.Length, registerOf(S.ValueType)), ", ") +
           "}";
  case OperandShape::Kind::Pair:
    return write(S.Elements, "|");
  case OperandShape::Kind::Address:
    return S.ValueType == ptx::Type::None ? "[%b64]" : "[%b32]";
  case OperandShape::Kind::Tuple:
    return "[" + write(S.Elements, ", ") + "]";
  case OperandShape::Kind::Handle:
    return spelling(S.ValueType).str();
  case OperandShape::Kind::Label:
    return "label";
  case OperandShape::Kind::BranchTargets:
    return "targets";
  case OperandShape::Kind::Sink:
    return "_";
  }
  llvm_unreachable("unknown kind of shape");
}

static std::string write(ArrayRef<OperandShape> Shapes, StringRef Separator) {
  std::vector<std::string> Texts;
  for (const OperandShape &S : Shapes)
    Texts.push_back(write(S));
  return join(Texts, Separator);
}

static void printForms(size_t Count) {
  for (const Form *F : allForms()) {
    std::mt19937 Random;
    std::vector<Operation> Operations;
    forEachOperation(*F,
                     [&](const Operation &Op) { Operations.push_back(Op); });
    for (size_t I = 0; I != std::min(Count, Operations.size()); ++I) {
      std::swap(Operations[I],
                Operations[I + Random() % (Operations.size() - I)]);
      const Operation &Op = Operations[I];
      auto [Version, Target] = oldestPlatform(Op);
      for (const Operation &Whole : Op.withEachOperandList())
        if (Op.opcode() != Opcode::Call)
          outs() << formatv("{0}.{1}\t{2}\t{3} {4}\n", Version / 10,
                            Version % 10, Target.str(), Op.str(),
                            write(Whole.operands(), ", "));
    }
  }
}

static void check(StringRef Prologue, StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n', -1, /*KeepEmpty=*/false);
  unsigned FirstLine = Prologue.count('\n') + 1;
  for (ArrayRef<StringRef> Rest = Lines; !Rest.empty();) {
    ArrayRef<StringRef> Batch = Rest.take_front(limits::Errors - 1);
    Rest = Rest.drop_front(Batch.size());
    DiagnosticEngine Diags;
    std::string Source = Prologue.str() + join(Batch, "\n") + "\n}\n";
    parse({Source, "batch"}, Diags);
    std::vector<std::string> Verdicts(Batch.size(), "ok");
    for (const Diagnostic &D : Diags.take()) {
      if (D.Level != Severity::Error)
        continue;
      if (D.Line - FirstLine >= Batch.size())
        report_fatal_error("outside the lines: " + Twine(D.Message), false);
      Verdicts[D.Line - FirstLine] = D.Message;
    }
    outs() << join(Verdicts, "\n") << '\n';
  }
}

int main(int Count, char **Arguments) {
  ExitOnError OrExit;
  auto Read = [&](const char *Path) {
    return OrExit(errorOrToExpected(MemoryBuffer::getFileOrSTDIN(Path)));
  };
  StringRef Command = Count > 1 ? Arguments[1] : "";
  if (Command == "support")
    printSupport(outs());
  else if (Command == "forms" && Count == 3)
    printForms(std::stoul(Arguments[2]));
  else if (Command == "check" && Count == 4)
    check(Read(Arguments[2])->getBuffer(), Read(Arguments[3])->getBuffer());
  else
    return 2;
  return 0;
}
