//===- PTXMutator.cpp - Mutations that keep PTX valid ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Changing bytes at random rarely gets past the parser. So most mutations parse
// the module first, and then move, guard or change one of its instructions, add
// a branch, or add a new instruction from the table on the registers at hand.
//
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "ptx2spv/Syntax/Parser.h"
#include "ptx2spv/Syntax/Table.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

using namespace llvm;

namespace ptx2spv::ptx {
namespace {

class Mutator {
public:
  Mutator(StringRef Text, unsigned Seed) : Text(Text), Random(Seed) {}

  /// Nothing if the bytes should be changed blindly instead.
  std::optional<std::string> mutate();

private:
  size_t pick(size_t Bound) { return Random() % Bound; }
  template <typename Range> const auto &pickFrom(const Range &Items) {
    return Items[pick(std::size(Items))];
  }

  /// With its guard and its semicolon.
  StringRef textOf(const Instruction &I) const;
  /// \p Part is a part of Text.
  std::string replace(StringRef Part, const Twine &New) const;
  std::string insert(const Twine &New);
  std::string changeOperand(const Instruction &I);
  std::string addBranch();
  std::optional<std::string> addInstruction();
  std::string makeOperand(const OperandShape &Shape);
  std::string makeRegister(Type T);
  std::string makeGuard();
  std::string makeInteger();

  StringRef Text;
  std::mt19937 Random;
  const Module *M = nullptr;
  const Function *F = nullptr;
  /// Registers that the new text needs and the function lacks.
  std::string Declarations;
};

} // namespace

StringRef Mutator::textOf(const Instruction &I) const {
  size_t Start = I.Loc.getPointer() - Text.data();
  if (I.Guard)
    Start = Text.rfind('@', Start);
  return Text.slice(Start, Text.find(';', Start) + 1);
}

std::string Mutator::replace(StringRef Part, const Twine &New) const {
  size_t Start = Part.data() - Text.data();
  return (Text.take_front(Start) + New + Text.drop_front(Start + Part.size()))
      .str();
}

std::string Mutator::insert(const Twine &New) {
  return replace(textOf(pickFrom(F->Instructions)).take_front(0),
                 Declarations + New + "\n");
}

std::string Mutator::makeInteger() {
  static constexpr int64_t Edges[] = {
      0,  1,  -1, 2,  3,  4,   8,         15,        16,
      31, 32, 33, 63, 64, 255, INT32_MAX, INT32_MIN, INT64_MIN};
  return itostr(pickFrom(Edges));
}

std::string Mutator::makeRegister(Type T) {
  SmallVector<StringRef> Fitting;
  for (const Register &R : F->Registers)
    if (R.VectorWidth == 1 && bitsOf(R.ElementType) == bitsOf(T) &&
        (R.ElementType == T || kindOf(R.ElementType) == TypeKind::Bits ||
         kindOf(T) == TypeKind::Bits))
      Fitting.push_back(R.Name);
  if (!Fitting.empty())
    return pickFrom(Fitting).str();
  std::string Name = "%new" + utostr(pick(1000000));
  std::string TypeName =
      T == Type::Pred ? "pred" : "b" + utostr(std::max(8U, bitsOf(T)));
  Declarations += ".reg ." + TypeName + " " + Name + "; ";
  return Name;
}

std::string Mutator::makeGuard() {
  return (pick(2) ? "@" : "@!") + makeRegister(Type::Pred) + " ";
}

std::string Mutator::makeOperand(const OperandShape &Shape) {
  using Kind = OperandShape::Kind;
  SmallVector<std::string> Parts;
  if (Shape.ShapeKind == Kind::Sink || (Shape.MayBeSink && !pick(4)))
    return "_";
  switch (Shape.ShapeKind) {
  case Kind::Vector:
    for (unsigned I = 0; I != Shape.Length; ++I)
      Parts.push_back(makeRegister(Shape.ValueType));
    return "{" + join(Parts, ", ") + "}";
  case Kind::Pair:
    for (const OperandShape &Element : Shape.Elements)
      Parts.push_back(makeOperand(Element));
    return join(Parts, "|");
  case Kind::Address: {
    std::string Base =
        pick(3) ? makeRegister(Type::B64) : pickFrom(M->Symbols)->Name.str();
    return "[" + Base + "+" + makeInteger() + "]";
  }
  default:
    break;
  }

  if (Shape.ShapeKind != Kind::Constant && (Shape.IsDestination || pick(4)))
    return makeRegister(Shape.ValueType);
  if (!Shape.Values.empty()) {
    auto [First, Last] = pickFrom(Shape.Values);
    return utostr(First + pick(uint64_t(Last) - First + 1));
  }
  if (Shape.MayBeVariable)
    return pick(2) ? pickFrom(M->Symbols)->Name.str()
                   : ("%" + pickFrom(allSpecialRegisters()).Name).str();
  static constexpr const char *Floats[] = {"0.0", "-1.5", "1e-40", "0f7FC00000",
                                           "0fFF800000"};
  return isFloat(Shape.ValueType) ? pickFrom(Floats) : makeInteger();
}

std::optional<std::string> Mutator::addInstruction() {
  static const std::vector<const Form *> Forms = allForms();
  static std::vector<std::vector<Operation>> Operations(Forms.size());
  size_t Index = pick(Forms.size());
  if (Operations[Index].empty())
    forEachOperation(*Forms[Index], [&](const Operation &Op) {
      Operations[Index].push_back(Op);
    });
  const Operation &Op = pickFrom(Operations[Index]);
  SmallVector<Operation> Variants = Op.withEachOperandList();
  if (Op.opcode() == Opcode::Call || Op.support() == Support::Refused ||
      !isAvailable(Op, {M->Version, {M->Target, M->TargetSuffix}}))
    return std::nullopt;

  SmallVector<std::string> Operands;
  for (const OperandShape &Shape : pickFrom(Variants).operands())
    Operands.push_back(makeOperand(Shape));
  std::string Guard = pick(4) ? "" : makeGuard();
  return insert(Guard + Op.str() + " " + join(Operands, ", ") + ";");
}

std::string Mutator::changeOperand(const Instruction &I) {
  const Operand *O = &pickFrom(I.Operands);
  while (!O->Elements.empty())
    O = &pickFrom(O->Elements);
  StringRef Old = Text.drop_front(O->Loc.getPointer() - Text.data());
  Old = Old.take_front(Old.find_first_of(",;]})|"));
  OperandShape Shape;
  Shape.ValueType = O->OperandKind == Operand::Kind::Register
                        ? F->Registers[O->Index].ElementType
                    : O->ValueType == Type::None ? Type::B64
                                                 : O->ValueType;
  Shape.IsDestination = O->IsDestination;
  Shape.MayBeVariable = !pick(3);
  std::string New = makeOperand(Shape);
  StringRef Whole = textOf(I);
  StringRef Before(Whole.data(), Old.data() - Whole.data());
  return replace(StringRef(Whole.data(), Before.size() + Old.size()),
                 Declarations + Before + New);
}

std::string Mutator::addBranch() {
  std::string Name = "new" + utostr(pick(1000000));
  std::string Branch = (pick(8) ? makeGuard() : "") + "bra " + Name + ";\n";
  const char *From = textOf(pickFrom(F->Instructions)).data();
  const char *To = textOf(pickFrom(F->Instructions)).data();
  if (From < To)
    return replace(StringRef(From, To - From), Declarations + Branch +
                                                   StringRef(From, To - From) +
                                                   Name + ": ");
  return replace(StringRef(To, From - To), Name + ": " +
                                               StringRef(To, From - To) +
                                               Declarations + Branch);
}

std::optional<std::string> Mutator::mutate() {
  if (!pick(4))
    return std::nullopt;
  DiagnosticEngine Diags;
  std::unique_ptr<Module> Parsed = parse({Text, "input.ptx"}, Diags);
  if (!Parsed || Parsed->Symbols.empty())
    return std::nullopt;
  // Locations point into this copy.
  Text = Diags.sources().getMemoryBuffer(1)->getBuffer();
  M = Parsed.get();
  SmallVector<const Function *> Bodies;
  for (const Symbol *S : M->Symbols)
    if (const auto *Body = dyn_cast<Function>(S);
        Body && !Body->Instructions.empty())
      Bodies.push_back(Body);
  if (Bodies.empty())
    return std::nullopt;
  F = pickFrom(Bodies);

  const Instruction &I = pickFrom(F->Instructions);
  switch (pick(10)) {
  case 0:
    return replace(textOf(I), "");
  case 1:
    return insert(textOf(I));
  case 2: {
    std::string Guard = I.Guard ? "" : makeGuard();
    return replace(textOf(I), Declarations + Guard + textOf(I));
  }
  case 3:
    return addBranch();
  case 4:
  case 5:
    if (!I.Operands.empty())
      return changeOperand(I);
    [[fallthrough]];
  default:
    for (unsigned Attempt = 0; Attempt != 8; ++Attempt)
      if (std::optional<std::string> Result = addInstruction())
        return Result;
    return std::nullopt;
  }
}

} // namespace ptx2spv::ptx

std::optional<std::string> ptx2spv::fuzz::mutatePTX(StringRef Text,
                                                    unsigned Seed) {
  return ptx::Mutator(Text, Seed).mutate();
}
