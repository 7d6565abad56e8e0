//===- Operands.cpp - Checking operands against their shapes --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operands.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptx2spv::ptx {

using Kind = Operand::Kind;
using Shape = OperandShape::Kind;

static constexpr bool isInteger(Type T) {
  return lanesOf(T) == 1 &&
         (kindOf(T) == TypeKind::Signed || kindOf(T) == TypeKind::Unsigned);
}

static constexpr bool isBits(Type T) { return kindOf(T) == TypeKind::Bits; }

/// The other floating-point formats are held in bit-size registers.
static constexpr bool isFundamentalFloat(Type T) {
  return T == Type::F32 || T == Type::F64 || T == Type::F16 || T == Type::F16x2;
}

bool holdsIntegers(Type T) { return isInteger(T) || isBits(T); }

static constexpr bool fits(Type Actual, Type Wanted, bool MayBeWider) {
  if (Actual == Type::Pred || Wanted == Type::Pred)
    return Actual == Wanted;
  unsigned Has = bitsOf(Actual), Needs = bitsOf(Wanted);
  if (Has < Needs || (Has > Needs && !MayBeWider))
    return false;
  if (isBits(Actual) || isBits(Wanted))
    return true;
  if (isInteger(Wanted))
    return isInteger(Actual) || Actual == Type::F16x2;
  return Actual == Wanted && isFundamentalFloat(Wanted);
}

bool isCompatible(Type Actual, Type Wanted, bool MayBeWider) {
  static constexpr auto Fits = [] {
    constexpr size_t Count = std::size(TypeTable);
    std::array<std::array<std::array<bool, 2>, Count>, Count> Table = {};
    for (size_t A = 0; A != Count; ++A)
      for (size_t W = 0; W != Count; ++W)
        Table[A][W] = {fits(Type(A), Type(W), false),
                       fits(Type(A), Type(W), true)};
    return Table;
  }();
  return Fits[size_t(Actual)][size_t(Wanted)][MayBeWider];
}

static bool isSelector(StringRef Text, OperandShape::Selector Kind) {
  auto Matches = [&](StringRef Unit, unsigned Count, char Limit) {
    StringRef Digits = Text.drop_front();
    return Text.starts_with(Unit) && Digits.size() == Count &&
           all_of(Digits, [&](char C) { return C >= '0' && C <= Limit; });
  };
  auto IsMask = [&](StringRef Unit, char Limit) {
    return Text.size() > 1 && Matches(Unit, Text.size() - 1, Limit) &&
           std::is_sorted(Text.begin() + 1, Text.end(), std::greater_equal());
  };
  switch (Kind) {
  case OperandShape::Selector::None:
    return false;
  case OperandShape::Selector::Part:
  case OperandShape::Selector::Merge:
    return Matches("b", 1, '3') || Matches("h", 1, '1');
  case OperandShape::Selector::Halves:
    return Matches("h", 2, '3');
  case OperandShape::Selector::Bytes:
    return Matches("b", 4, '7');
  case OperandShape::Selector::HalfMask:
    return IsMask("h", '1');
  case OperandShape::Selector::ByteMask:
    return IsMask("b", '3');
  }
  llvm_unreachable("unknown kind of selector");
}

unsigned OperandChecker::widthOf(const Operand &O) const {
  if (O.OperandKind == Kind::Vector)
    return O.Elements.size();
  if (O.Component != Operand::Whole)
    return 1;
  if (O.OperandKind == Kind::Register)
    return F.Registers[O.Index].VectorWidth;
  if (O.OperandKind == Kind::Special)
    return ptx::describe(SpecialRegister(O.Index)).VectorWidth;
  return 1;
}

bool OperandChecker::resembles(const Operand &O, const OperandShape &S) const {
  switch (S.ShapeKind) {
  case Shape::Vector:
    return widthOf(O) == S.Length;
  case Shape::Pair:
    return O.OperandKind == Kind::Pair;
  case Shape::Address:
    return O.OperandKind == Kind::Address;
  case Shape::Tuple:
    return O.OperandKind == Kind::Address &&
           O.Elements.size() == S.Elements.size() &&
           resembles(O.Elements.back(), S.Elements.back());
  default:
    return widthOf(O) == 1 && O.OperandKind != Kind::Pair;
  }
}

bool OperandChecker::checkDecorations(const Operand &O, const OperandShape &S) {
  if (O.Negated && !S.MayBeNegative &&
      (S.ValueType != Type::Pred || S.IsDestination))
    return fail(O.Loc, nameOf(O) + " cannot be negated in '" + Mnemonic + "'");
  if (O.Selector.empty() && S.Selects == OperandShape::Selector::Merge)
    return fail(O.Loc, nameOf(O) + " needs a selector such as .b0 when '" +
                           Mnemonic + "' has four operands");
  if (O.Selector.empty() || isSelector(O.Selector, S.Selects) ||
      (O.Selector == "unified" && Code == Opcode::Ld &&
       S.ShapeKind == Shape::Address))
    return true;
  static constexpr StringLiteral Expected[] = {
      "no selector",         ".b0 to .b3, .h0 or .h1", ".b0 to .b3, .h0 or .h1",
      ".h00 to .h33",        ".b0000 to .b7777",       ".h0, .h1 or .h10",
      "a mask such as .b310"};
  return fail(O.Loc,
              formatv("{0} has '.{1}', but '{2}' takes {3} here", nameOf(O),
                      O.Selector, Mnemonic, Expected[unsigned(S.Selects)]));
}

static void takeRole(Operand &O, const OperandShape &S) {
  O.ValueType = S.ValueType;
  O.IsDestination = S.IsDestination;
  O.IsTuple = S.ShapeKind == Shape::Tuple;
  O.AddressSpace = S.AddressSpace;
}

/// Whether \p O is a scalar register, written plainly, that suits \p S.
inline bool OperandChecker::isPlainMatch(const Operand &O,
                                         const OperandShape &S) const {
  if (O.OperandKind != Kind::Register || S.ShapeKind != Shape::Value ||
      O.Negated || O.Value || !O.Selector.empty() ||
      S.Selects != OperandShape::Selector::None)
    return false;
  const Register &R = F.Registers[O.Index];
  return R.VectorWidth == 1 &&
         isCompatible(R.ElementType, S.ValueType, S.MayBeWider);
}

unsigned OperandChecker::countValid(MutableArrayRef<Operand> Operands,
                                    ArrayRef<OperandShape> Shapes) {
  unsigned Count = 0;
  for (Operand &O : Operands) {
    const OperandShape &S = Shapes[Count];
    if (isPlainMatch(O, S))
      takeRole(O, S);
    else if (!check(O, S))
      break;
    ++Count;
  }
  return Count;
}

bool OperandChecker::check(Operand &O, const OperandShape &S) {
  // Inline PTX often writes `{%r1}` for one value in these.
  if (O.OperandKind == Kind::Vector && O.Elements.size() == 1 &&
      S.ShapeKind == Shape::Value &&
      is_contained({Opcode::Ld, Opcode::Ldu, Opcode::St, Opcode::Mov}, Code))
    O = Operand(O.Elements.front());

  if ((O.Negated || !O.Selector.empty() ||
       S.Selects != OperandShape::Selector::None) &&
      !checkDecorations(O, S))
    return false;
  takeRole(O, S);

  auto IsLabel = [&](Label::Kind K) {
    return O.OperandKind == Kind::Label && F.Labels[O.Index].LabelKind == K;
  };
  switch (S.ShapeKind) {
  case Shape::Value:
    return checkScalar(O, S);
  case Shape::Constant:
    return O.OperandKind == Kind::Integer ? checkLiteral(O, S) : expected(O, S);
  case Shape::Vector:
    return checkVector(O, S);
  case Shape::Pair:
  case Shape::Tuple:
    return checkElements(O, S);
  case Shape::Address:
    return checkAddress(O, S);
  case Shape::Handle:
    return checkHandle(O, S);
  case Shape::Label:
    return IsLabel(Label::Kind::Code) || expected(O, S);
  case Shape::BranchTargets:
    return IsLabel(Label::Kind::BranchTargets) || expected(O, S);
  case Shape::Sink:
    return O.OperandKind == Kind::Sink || expected(O, S);
  }
  llvm_unreachable("unknown kind of shape");
}

bool OperandChecker::checkGuard(Operand &Guard) {
  if (check(Guard, {.ValueType = Type::Pred}) &&
      Guard.OperandKind == Kind::Register)
    return true;
  return fail(Guard.Loc,
              describe(Guard) + ", but a guard must be a .pred register");
}

bool OperandChecker::checkScalar(Operand &O, const OperandShape &S) {
  if (O.OperandKind == Kind::Register && O.Value &&
      (S.IsDestination || !holdsIntegers(S.ValueType)))
    return fail(O.Loc, nameOf(O) + " cannot have an offset here");
  if (O.OperandKind == Kind::Register)
    return (widthOf(O) == 1 && isCompatible(F.Registers[O.Index].ElementType,
                                            S.ValueType, S.MayBeWider)) ||
           expected(O, S);
  if (S.IsDestination)
    return (O.OperandKind == Kind::Sink && S.MayBeSink) ||
           expected(O, "a register to write to");
  switch (O.OperandKind) {
  case Kind::Special:
    return checkSpecial(O, S);
  case Kind::Integer:
  case Kind::Float32:
  case Kind::Float64:
    return checkLiteral(O, S);
  case Kind::Symbol:
  case Kind::Address:
    return checkSymbol(O, S);
  case Kind::Sink:
    return S.MayBeSink || expected(O, S);
  default:
    return expected(O, S);
  }
}

bool OperandChecker::checkSpecial(const Operand &O, const OperandShape &S) {
  const SpecialRegisterInfo &Info = ptx::describe(SpecialRegister(O.Index));
  if (Code != Opcode::Mov && Code != Opcode::Cvt)
    return fail(O.Loc, nameOf(O) + " is a special register, which only 'mov' "
                                   "and 'cvt' can read");
  if (M.Version && M.Target &&
      (M.Version < Info.Version || M.Target < Info.Target))
    return fail(O.Loc, formatv("{0} needs .version {1} and .target sm_{2}, or "
                               "later",
                               nameOf(O), versionText(Info.Version),
                               unsigned(Info.Target)));
  // These were narrower in PTX 1.x, and may still be read so.
  using enum SpecialRegister;
  bool WasNarrower = is_contained({Tid, Ntid, Ctaid, Nctaid, Gridid},
                                  SpecialRegister(O.Index));
  return (widthOf(O) == S.Length && !isFloat(S.ValueType) &&
          isCompatible(Info.ElementType, S.ValueType,
                       S.MayBeWider || WasNarrower)) ||
         expected(O, S);
}

bool OperandChecker::checkLiteral(const Operand &O, const OperandShape &S) {
  Type T = S.ValueType;
  if (O.OperandKind != Kind::Integer)
    return T == Type::F32 || T == Type::F64 ||
           T == (O.OperandKind == Kind::Float32 ? Type::B32 : Type::B64) ||
           expected(O, S);
  if (T == Type::F32 || T == Type::F64)
    return expected(O, "a floating-point value such as 1.0");
  if (O.Value % S.MultipleOf)
    return fail(O.Loc, formatv("'{0}' takes a multiple of {1} here, not {2}",
                               Mnemonic, S.MultipleOf, nameOf(O)));
  auto Holds = [&](OperandShape::Range R) {
    return int64_t(O.Value) >= R.First && int64_t(O.Value) <= R.Last;
  };
  return ((holdsIntegers(T) || T == Type::Pred) &&
          (S.Values.empty() || any_of(S.Values, Holds))) ||
         expected(O, S);
}

bool OperandChecker::checkVector(Operand &O, const OperandShape &S) {
  if (O.OperandKind == Kind::Sink && S.IsDestination && Code == Opcode::Atom) {
    O.Index = S.Length;
    return true;
  }
  if (widthOf(O) != S.Length)
    return expected(O, S);
  if (O.OperandKind == Kind::Special && !S.IsDestination)
    return checkSpecial(O, S);
  if (O.OperandKind == Kind::Register)
    return isCompatible(F.Registers[O.Index].ElementType, S.ValueType,
                        S.MayBeWider) ||
           expected(O, S);

  OperandShape Element = {.ValueType = S.ValueType,
                          .IsDestination = S.IsDestination,
                          .MayBeWider = S.MayBeWider,
                          .MayBeSink = S.MayBeSink && S.Length > 1};
  if (O.OperandKind != Kind::Vector)
    return checkScalar(O, Element);

  // Between braces, ptxas takes integer registers for floats, and floats for
  // integers unless all of them are.
  auto TypeOf = [&](const Operand &E) {
    return E.OperandKind == Kind::Register ? F.Registers[E.Index].ElementType
                                           : Type::None;
  };
  bool AllFloats =
      all_of(O.Elements, [&](const Operand &E) { return isFloat(TypeOf(E)); });
  const Operand *First = nullptr;
  for (Operand &E : O.Elements) {
    Type T = TypeOf(E);
    bool AsBits = bitsOf(T) == bitsOf(S.ValueType) && !AllFloats;
    Element.ValueType = AsBits ? bitType(bitsOf(S.ValueType)) : S.ValueType;
    if (!check(E, Element))
      return false;
    E.ValueType = S.ValueType;
    if (T == Type::None)
      continue;
    if (!First)
      First = &E;
    if (bitsOf(T) != bitsOf(TypeOf(*First)))
      return fail(E.Loc, describe(E) + ", but " + describe(*First) +
                             "; a vector's elements must have one size");
  }
  auto IsSink = [](const Operand &E) { return E.OperandKind == Kind::Sink; };
  return First || !all_of(O.Elements, IsSink) ||
         fail(O.Loc, "every element of this vector is '_'");
}

bool OperandChecker::checkElements(Operand &O, const OperandShape &S) {
  Kind Wanted = S.ShapeKind == Shape::Pair ? Kind::Pair : Kind::Address;
  if (O.OperandKind != Wanted || O.Elements.size() != S.Elements.size())
    return expected(O, S);
  for (auto [Element, ElementShape] : zip(O.Elements, S.Elements))
    if (!check(Element, ElementShape))
      return false;
  return true;
}

} // namespace ptx2spv::ptx
