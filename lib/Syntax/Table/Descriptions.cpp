//===- Descriptions.cpp - Operands in error messages ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operands.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptx2spv::ptx {

using Kind = OperandShape::Kind;

static std::string describeType(Type T, bool MayBeWider) {
  unsigned Bits = bitsOf(T);
  if (T == Type::Pred)
    return "a predicate";
  if (!isCompatible(T, T))
    return formatv("a .b{0} register", Bits);
  if (isFloat(T))
    return formatv("a .{0} or .b{1} value", spelling(T), Bits);
  return formatv("{0} {1}-bit {2}{3}", Bits == 8 ? "an" : "a", Bits,
                 MayBeWider ? "or wider " : "",
                 kindOf(T) == TypeKind::Bits ? "value" : "integer");
}

static std::string describeValues(ArrayRef<OperandShape::Range> Values) {
  std::vector<std::string> Texts;
  for (auto [First, Last] : Values)
    Texts.push_back(First == Last ? std::to_string(First)
                                  : formatv("{0} to {1}", First, Last).str());
  return listChoices(Texts);
}

static std::string describeShape(const OperandShape &S) {
  switch (S.ShapeKind) {
  case Kind::Value:
    return describeType(S.ValueType, S.MayBeWider);
  case Kind::Constant:
    return S.Values.empty() ? "an integer literal" : describeValues(S.Values);
  case Kind::Vector:
    return formatv("a vector of {0} .{1}", S.Length, spelling(S.ValueType));
  case Kind::Pair:
    return "two destinations joined by '|'";
  case Kind::Address:
    return "an address in brackets";
  case Kind::Tuple:
    return formatv("a list of {0} in brackets", S.Elements.size());
  case Kind::Handle:
    return formatv("a .{0} or a 64-bit register", spelling(S.ValueType));
  case Kind::Label:
    return "the label of an instruction";
  case Kind::BranchTargets:
    return "the label of a .branchtargets list";
  case Kind::Sink:
    return "'_'";
  }
  llvm_unreachable("unknown kind of shape");
}

static std::string describeSymbol(const Symbol &S) {
  if (const auto *Callee = dyn_cast<Function>(&S))
    return Callee->IsKernel ? "a kernel" : "a function";
  const auto &V = cast<Variable>(S);
  if (kindOf(V.ElementType) == TypeKind::Opaque)
    return formatv("a .{0}", spelling(V.ElementType));
  return formatv("a .{0} variable", spelling(V.StateSpace));
}

std::string OperandChecker::nameOf(const Operand &O) const {
  std::string Name;
  switch (O.OperandKind) {
  case Operand::Kind::Register:
    Name = F.Registers[O.Index].Name;
    break;
  case Operand::Kind::Special:
    Name = "%" + ptx::describe(SpecialRegister(O.Index)).Name.str();
    break;
  case Operand::Kind::Symbol:
    Name = O.Target->Name;
    break;
  case Operand::Kind::Label:
    Name = F.Labels[O.Index].Name;
    break;
  case Operand::Kind::Integer:
    return std::to_string(int64_t(O.Value));
  default:
    return "this operand";
  }
  if (O.Component != Operand::Whole)
    (Name += '.') += "xyzw"[O.Component];
  return "'" + Name + "'";
}

std::string OperandChecker::describe(const Operand &O) const {
  auto Is = [&](const Twine &What) {
    return (nameOf(O) + " is " + What).str();
  };
  auto IsOfType = [&](Type T, StringRef Before) {
    if (widthOf(O) == 1)
      return Is(Before + "." + spelling(T));
    return Is(Before + ".v" + Twine(widthOf(O)) + "." + spelling(T));
  };
  switch (O.OperandKind) {
  case Operand::Kind::Register:
    return IsOfType(F.Registers[O.Index].ElementType, "");
  case Operand::Kind::Special:
    return IsOfType(ptx::describe(SpecialRegister(O.Index)).ElementType,
                    "a special register of type ");
  case Operand::Kind::Integer:
    return Is("an integer literal");
  case Operand::Kind::Float32:
    return Is("a 32-bit floating-point literal");
  case Operand::Kind::Float64:
    return Is("a 64-bit floating-point literal");
  case Operand::Kind::Symbol:
    return Is(describeSymbol(*O.Target));
  case Operand::Kind::Label:
    return Is(F.Labels[O.Index].LabelKind == Label::Kind::Code
                  ? "a label"
                  : "the label of a directive");
  case Operand::Kind::Address:
    return O.Elements.size() < 2 || O.IsSubscript
               ? Is("an address")
               : Is("a list of " + Twine(O.Elements.size()) + " in brackets");
  case Operand::Kind::Vector:
    return Is("a vector of " + Twine(O.Elements.size()));
  case Operand::Kind::Pair:
    return Is("a pair");
  case Operand::Kind::List:
    return Is("a list in parentheses");
  case Operand::Kind::Sink:
    return Is("'_'");
  }
  llvm_unreachable("unknown kind of operand");
}

bool OperandChecker::expected(const Operand &O, const Twine &What) {
  return fail(O.Loc,
              describe(O) + ", but '" + Mnemonic + "' takes " + What + " here");
}

bool OperandChecker::expected(const Operand &O, const OperandShape &S) {
  if (O.OperandKind == Operand::Kind::Integer && !S.Values.empty())
    return fail(O.Loc, "'" + Mnemonic + "' takes " + describeValues(S.Values) +
                           " here, not " + nameOf(O));
  return expected(O, describeShape(S));
}

} // namespace ptx2spv::ptx
