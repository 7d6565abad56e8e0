//===- PrintBody.cpp - Labels and instructions as text --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printer.h"
#include "ptx2spv/Syntax/Checker.h"

using namespace llvm;

namespace ptx2spv::ptx {

void Printer::printFunction(const Function &F) {
  OS << '\n';
  printHeader(F);
  OS << '\n';
  Current = &F;
  size_t Next = 0;
  for (const Directive &D : F.Directives) {
    for (; Next != D.Position; ++Next)
      printInstruction(F.Instructions[Next]);
    printDirective(D);
    if (&D == &F.Directives.front() && M.Version < 14 && F.IsKernel)
      for (const Variable *V : F.Parameters)
        printDirective({Directive::Kind::Symbol, 0, 0, V});
  }
}

void Printer::printDirective(const Directive &D) {
  switch (D.DirectiveKind) {
  case Directive::Kind::Text:
    Depth -= D.Text == "}";
    indent();
    Depth += D.Text == "{";
    printText(D.Text);
    break;
  case Directive::Kind::Symbol:
    indent();
    printDeclaration(*D.Declared);
    break;
  case Directive::Kind::Label:
    printLabel(Current->Labels[D.Index]);
    break;
  }
  OS << '\n';
}

void Printer::printLabel(const Label &L) {
  OS.indent(2 * (Depth - 1)) << L.Name << ':';
  if (L.LabelKind == Label::Kind::Code)
    return;
  if (L.LabelKind == Label::Kind::CallPrototype) {
    OS << " .callprototype ";
    printSignature(*L.Prototype);
  } else {
    OS << (L.LabelKind == Label::Kind::BranchTargets ? " .branchtargets "
                                                     : " .calltargets ");
    printOperands(L.Targets);
  }
  OS << ';';
}

void Printer::printInstruction(const Instruction &I) {
  indent();
  if (I.Guard) {
    OS << '@';
    printOperand(*I.Guard);
    OS << ' ';
  }
  OS << spellingIn(M, I.Op);
  const char *Separator = " ";
  for (const Operand &O : I.Operands) {
    if (O.OperandKind == Operand::Kind::List && O.Elements.empty())
      continue;
    OS << std::exchange(Separator, ", ");
    printOperand(O);
  }
  OS << ";\n";
}

void Printer::printOperands(ArrayRef<Operand> Operands, const char *Separator) {
  interleave(
      Operands, OS, [&](const Operand &O) { printOperand(O); }, Separator);
}

void Printer::printOperand(const Operand &O) {
  switch (O.OperandKind) {
  case Operand::Kind::Register: {
    const Register &R = Current->Registers[O.Index];
    if (O.Negated)
      OS << (R.ElementType == Type::Pred ? '!' : '-');
    OS << R.Name;
    printOffset(O.Value);
    break;
  }
  case Operand::Kind::Special:
    OS << (O.Negated ? "!%" : "%") << describe(SpecialRegister(O.Index)).Name;
    break;
  case Operand::Kind::Integer:
    OS << int64_t(O.Value);
    break;
  case Operand::Kind::Float32:
  case Operand::Kind::Float64:
    printFloat(O.Value, O.OperandKind == Operand::Kind::Float32);
    break;
  case Operand::Kind::Symbol:
    OS << O.Target->Name;
    printOffset(O.Value);
    break;
  case Operand::Kind::Label:
    OS << Current->Labels[O.Index].Name;
    break;
  case Operand::Kind::Address:
    printAddress(O);
    break;
  case Operand::Kind::Vector:
  case Operand::Kind::List: {
    bool IsVector = O.OperandKind == Operand::Kind::Vector;
    OS << (IsVector ? '{' : '(');
    printOperands(O.Elements);
    OS << (IsVector ? '}' : ')');
    break;
  }
  case Operand::Kind::Pair:
    printOperands(O.Elements, "|");
    break;
  case Operand::Kind::Sink:
    OS << '_';
    break;
  }
  if (O.Component != Operand::Whole)
    OS << '.' << "xyzw"[O.Component];
  if (!O.Selector.empty())
    OS << '.' << O.Selector;
}

void Printer::printAddress(const Operand &O) {
  ArrayRef<Operand> Rest = O.Elements;
  int64_t Offset = O.Value;
  if (O.IsSubscript) {
    const auto &Array = *cast<Variable>(Rest.front().Target);
    OS << Array.Name;
    Offset /= int64_t(bitsOf(Array.ElementType) / 8 * Array.VectorWidth);
    Rest = Rest.drop_front();
  }
  OS << '[';
  if (Rest.empty()) {
    OS << Offset;
  } else {
    printOperand(Rest.front());
    printOffset(Offset);
    for (const Operand &Coordinate : Rest.drop_front()) {
      OS << ", ";
      printOperand(Coordinate);
    }
  }
  OS << ']';
}

} // namespace ptx2spv::ptx
