//===- CaseWriter.cpp - The PTX of one case -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Case.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;
using ptx::Mod;
using ptx::Opcode;
using ptx::OperandShape;

namespace {
class CaseWriter {
public:
  CaseWriter(const ptx::Operation &Op, unsigned Variant, Random &Dice)
      : Op(Op), Variant(Variant), Dice(Dice) {}
  Case write(const ptx::Signature &Operands);

private:
  /// False for variant 0.
  bool sometimes(unsigned OneIn) { return Variant != 0 && Dice() % OneIn == 0; }
  std::string addInput(Operand O);
  std::string addOutput(Operand O);
  std::string operand(const OperandShape &Shape);
  std::string value(const OperandShape &Shape, bool Wider);
  std::string wideValue(bool IsDestination);
  std::string literal(const OperandShape &Shape, Operand O);
  std::string selector(OperandShape::Selector Kind);
  std::string address(ptx::Space Space);
  std::string readOnlyAddress(ptx::Space Space, Operand Element,
                              unsigned Count);
  void addCarry();

  const ptx::Operation &Op;
  unsigned Variant;
  Random &Dice;
  std::vector<Operand> Inputs, Outputs;
  /// The code before and after the statement.
  std::string Before, After;
  /// Reads back what the statement left in memory, once its results are named.
  std::function<void()> Finish = [] {};
  unsigned Temporaries = 0;
};
} // namespace

static Operand operandOf(StringRef TypeName) {
  std::optional<oracle::Type> T = oracle::Type::parse(TypeName);
  if (!T)
    report_fatal_error("the oracle does not know the type ." + TypeName,
                       /*gen_crash_diag=*/false);
  Operand O{*T};
  O.RegisterBits = O.bits();
  return O;
}

std::string CaseWriter::addInput(Operand O) {
  Inputs.push_back(O);
  return "x" + utostr(Inputs.size() - 1);
}

std::string CaseWriter::addOutput(Operand O) {
  Outputs.push_back(O);
  return "y" + utostr(Outputs.size() - 1);
}

std::string CaseWriter::literal(const OperandShape &Shape, Operand O) {
  uint64_t Bits = drawValue(O.Type, Dice);
  if (!Shape.Values.empty()) {
    // Successive variants of lop3 go through all its tables.
    auto [First, Last] = pick(Dice, Shape.Values);
    bool IsTable = Shape.ShapeKind == OperandShape::Kind::Constant;
    Bits = First + (IsTable        ? Variant * 89 + 0x1a
                    : sometimes(4) ? Bits
                                   : Dice() % 34) %
                       (Last - First + 1);
  }
  O.Literal = Bits;
  addInput(O);
  if (!O.Type.Float)
    return "0x" + utohexstr(Bits);
  return formatv(O.bits() == 32 ? "0f{0:X-8}" : "0d{0:X-16}", Bits);
}

std::string CaseWriter::wideValue(bool IsDestination) {
  std::string Name = "t" + utostr(Temporaries++), Halves[2];
  for (std::string &Half : Halves)
    Half = IsDestination ? addOutput(operandOf("b64"))
                         : addInput(operandOf("b64"));
  Before += ".reg .b128 " + Name + ";\n";
  if (IsDestination)
    After +=
        formatv("mov.b128 {{{0}, {1}}, {2};\n", Halves[0], Halves[1], Name);
  else
    Before +=
        formatv("mov.b128 {0}, {{{1}, {2}};\n", Name, Halves[0], Halves[1]);
  return Name;
}

std::string CaseWriter::value(const OperandShape &Shape, bool Wider) {
  ptx::Type T = Shape.ValueType;
  if (T == ptx::Type::B128)
    return wideValue(Shape.IsDestination);
  Operand O = operandOf(spelling(T));
  if (Wider)
    O.RegisterBits = std::min(O.bits() << (1 + Dice() % 2), 64U);
  if (Shape.IsDestination)
    return addOutput(O);

  bool TakesLiteral = Op.types().size() == 1 && Op.opcode() != Opcode::Mov &&
                      Op.vectorWidth() == 1 && lanesOf(T) == 1 &&
                      bitsOf(T) >= (isFloat(T) ? 32 : 16);
  if (Shape.ShapeKind == OperandShape::Kind::Constant ||
      (TakesLiteral && (Shape.Values.empty() ? sometimes(3) : Variant != 0)))
    return literal(Shape, O);
  // Scale factors are mostly drawn near 1.
  if (Op.hasAny(Mod::ScaledN1Ue8m0, Mod::ScaledN2Ue8m0) &&
      kindOf(T) == ptx::TypeKind::Bits)
    O = operandOf(bitsOf(T) == 8 ? "ue8m0" : "ue8m0x2");
  O.Negated = T == ptx::Type::Pred && Inputs.size() == 2 &&
              Op.opcode() != Opcode::Selp && sometimes(2);
  return (O.Negated ? "!" : "") + addInput(O);
}

std::string CaseWriter::selector(OperandShape::Selector Kind) {
  using enum OperandShape::Selector;
  static constexpr const char *Parts[] = {".b0", ".b1", ".b2",
                                          ".b3", ".h0", ".h1"};
  if (Kind == None || Variant == 0 || sometimes(3))
    return "";
  if (Kind == Part)
    return pick(Dice, Parts);
  unsigned Lanes = Kind == Halves || Kind == HalfMask ? 2 : 4;
  unsigned Mask = 1 + Dice() % ((1 << Lanes) - 1);
  std::string Text = Lanes == 2 ? ".h" : ".b";
  for (unsigned Lane = Lanes; Lane--;)
    if (Kind == Halves || Kind == Bytes)
      Text += utostr(Dice() % (2 * Lanes));
    else if (Mask >> Lane & 1)
      Text += utostr(Lane);
  return Text;
}

/// A variable of the case's own, whose contents are literals.
std::string CaseWriter::readOnlyAddress(ptx::Space Space, Operand Element,
                                        unsigned Count) {
  SmallVector<std::string> Contents;
  for (unsigned Index = 0; Index < Count; ++Index) {
    Element.Literal = Dice() & oracle::lowBits(Element.bits());
    addInput(Element);
    Contents.push_back("0x" + utohexstr(*Element.Literal));
  }
  Before += formatv(".{0} .align 32 .b{1} table[{2}] = {{{3}};\n",
                    Space == ptx::Space::Const ? "const" : "global",
                    Element.bits(), Count, join(Contents, ", "));
  if (Space != ptx::Space::Generic)
    return "[table]";
  Before += ".reg .b64 generic;\ncvta.global.u64 generic, table;\n";
  return "[generic]";
}

/// The thread's slot in the instruction's state space, filled with inputs.
std::string CaseWriter::address(ptx::Space Space) {
  bool Wide = Op.type() == ptx::Type::B128;
  Operand Element = operandOf(Wide ? "b64" : spelling(Op.type()));
  unsigned Count = Wide ? 2 : Op.vectorWidth(), Bits = Element.bits();
  if (Space == ptx::Space::Const || Op.opcode() == Opcode::Ldu ||
      Op.hasAny(Mod::Nc, Mod::ProxyReadonly))
    return readOnlyAddress(Space, Element, Count);

  std::string Slot = ("%" + spelling(Space)).str(),
              Qualifier = ("." + spelling(Space)).str();
  if (Space == ptx::Space::Generic) {
    Slot = "%generic";
    Qualifier = "";
  }
  for (unsigned Index = 0; Index < Count; ++Index)
    Before += formatv("st{0}.b{1} [{2}+{3}], {4};\n", Qualifier, Bits, Slot,
                      Index * Bits / 8, addInput(Element));
  if (Op.opcode() != Opcode::Ld)
    Finish = [=, this] {
      for (unsigned Index = 0; Index < Count; ++Index)
        After += formatv("ld{0}.b{1} {4}, [{2}+{3}];\n", Qualifier, Bits, Slot,
                         Index * Bits / 8, addOutput(Element));
    };
  return "[" + Slot + "]";
}

std::string CaseWriter::operand(const OperandShape &Shape) {
  // NVIDIA's assembler takes no wider register beside a bf16.
  bool Wider = Shape.MayBeWider && !isFloat(Shape.ValueType) &&
               !is_contained(Op.types(), ptx::Type::Bf16) && sometimes(2);
  switch (Shape.ShapeKind) {
  case OperandShape::Kind::Address:
    return address(Op.space());
  case OperandShape::Kind::Pair: {
    std::string First = operand(Shape.Elements[0]);
    return First + "|" + operand(Shape.Elements[1]);
  }
  case OperandShape::Kind::Vector: {
    SmallVector<std::string> Elements;
    for (unsigned Index = 0; Index < Shape.Length; ++Index)
      Elements.push_back(value(Shape, /*Wider=*/false));
    return "{" + join(Elements, ", ") + "}";
  }
  default:
    return value(Shape, Wider);
  }
}

/// Sets the flag before the statement, and reads it after. Variant 0 does both
/// with the statement's own kind; the others mix additions and subtractions.
void CaseWriter::addCarry() {
  auto Subtracts = [&] {
    return is_contained({Opcode::Sub, Opcode::Subc}, Op.opcode()) !=
           sometimes(2);
  };
  Before += formatv(".reg .b32 flag;\nselp.b32 flag, 1, 0, {0};\n{1};\n",
                    addInput(operandOf("pred")),
                    Subtracts() ? "sub.cc.u32 flag, flag, 1"
                                : "add.cc.u32 flag, flag, -1");
  After += formatv("{0};\nsetp.ne.u32 {1}, flag, 0;\n",
                   Subtracts() ? "subc.u32 flag, 1, 0" : "addc.u32 flag, 0, 0",
                   addOutput(operandOf("pred")));
}

Case CaseWriter::write(const ptx::Signature &Operands) {
  std::vector<std::string> Texts, Decorations;
  // vmad may negate its product or its addend.
  size_t Negated = Dice() % 5;
  for (auto [Index, Shape] : enumerate(Operands)) {
    if (Op.has(Mod::L2CacheHint) && Index + 1 == Operands.size()) {
      Before += ".reg .b64 policy;\ncreatepolicy.fractional.L2::evict_last.b64 "
                "policy;\n";
      Texts.push_back("policy");
      continue;
    }
    std::string Sign = Shape.MayBeNegative && Variant != 0 &&
                               (Index == Negated || Negated == 4)
                           ? "-"
                           : "";
    std::string Suffix = selector(Shape.Selects);
    Texts.push_back(Sign + operand(Shape) + Suffix);
    Decorations.push_back(Sign + Suffix);
  }
  Finish();
  if (Op.has(Mod::Cc) ||
      is_contained({Opcode::Addc, Opcode::Subc, Opcode::Madc}, Op.opcode()))
    addCarry();
  std::string Statement = Op.str() + " " + join(Texts, ", ") + ";";
  return {Op,        oracle::Instruction(Op.str(), Decorations),
          Statement, Before + Statement + "\n" + After,
          Inputs,    Outputs};
}

Case conformance::writeCase(const ptx::Operation &Op,
                            const ptx::Signature &Operands, unsigned Variant,
                            Random &Dice) {
  return CaseWriter(Op, Variant, Dice).write(Operands);
}
