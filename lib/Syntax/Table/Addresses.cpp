//===- Addresses.cpp - Checking addresses and symbols ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operands.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptx2spv::ptx {

using Kind = Operand::Kind;

static std::string addressIn(Space S) {
  return formatv("a {0}{1} address", S == Space::Generic ? "" : ".",
                 spelling(S));
}

bool OperandChecker::checkSymbol(Operand &O, const OperandShape &S) {
  bool IsElement = O.OperandKind == Kind::Address;
  if (IsElement && !O.IsSubscript)
    return expected(O, S);
  const Symbol *Target = IsElement ? O.Elements.front().Target : O.Target;
  const auto *V = dyn_cast<Variable>(Target);
  Type T = S.ValueType;
  // ptxas takes `name+4` for any integer, and the bare name only in some
  // places.
  bool IsSum = !IsElement && O.Value;
  if ((V && !S.MayBeVariable && !IsSum) || !holdsIntegers(T) ||
      bitsOf(T) < 16 || bitsOf(T) > 64)
    return expected(O, S);

  if (S.AddressSpace != Space::Generic &&
      (!V || V->StateSpace != S.AddressSpace))
    return expected(IsElement ? O.Elements.front() : O,
                    addressIn(S.AddressSpace));
  if (!IsElement)
    return true;
  if (!V)
    return expected(O, S);
  if (O.Elements.size() > 1) {
    O.AddressSpace = V->StateSpace;
    return checkAddress(O, {.AddressSpace = V->StateSpace});
  }
  // `a[2]` is the same as `a+8`.
  O.OperandKind = Kind::Symbol;
  O.Target = Target;
  O.IsSubscript = false;
  O.Elements = {};
  return true;
}

bool OperandChecker::checkAddressRegister(Operand &O) {
  if (O.OperandKind == Kind::Register && widthOf(O) == 1) {
    Type T = F.Registers[O.Index].ElementType;
    if (holdsIntegers(T) && bitsOf(T) <= 64)
      return check(O, {.ValueType = T});
  }
  return fail(O.Loc, describe(O) + ", but an address is made of a variable or "
                                   "an integer register");
}

bool OperandChecker::checkAddress(Operand &O, const OperandShape &S) {
  if (O.OperandKind != Kind::Address)
    return expected(O, S);
  if (O.Elements.empty())
    return true;
  Operand &Base = O.Elements.front();
  if (S.ValueType != Type::None && !check(Base, {.ValueType = S.ValueType}))
    return false;
  const auto *V = Base.OperandKind == Kind::Symbol
                      ? dyn_cast<Variable>(Base.Target)
                      : nullptr;
  if (O.Elements.size() > 1 && !O.IsSubscript)
    return expected(O, "one address");
  if (!V || kindOf(V->ElementType) == TypeKind::Opaque)
    return checkAddressRegister(Base);

  Base.ValueType = Type::U64;
  Base.AddressSpace = V->StateSpace;
  if (S.AddressSpace == Space::Generic ? V->StateSpace == Space::Param
                                       : V->StateSpace != S.AddressSpace)
    return expected(Base, addressIn(S.AddressSpace));
  bool Writes =
      Code == Opcode::St || Code == Opcode::Atom || Code == Opcode::Red;
  if (Writes &&
      (V->StateSpace == Space::Const || is_contained(F.Parameters, V)))
    return fail(Base.Loc, nameOf(Base) + " is read-only");
  return O.Elements.size() == 1 || checkAddressRegister(O.Elements.back());
}

bool OperandChecker::checkHandle(Operand &O, const OperandShape &S) {
  O.ValueType = Type::U64;
  if (O.OperandKind == Kind::Register && widthOf(O) == 1 &&
      isCompatible(F.Registers[O.Index].ElementType, Type::U64))
    return true;
  const auto *V =
      O.OperandKind == Kind::Symbol ? dyn_cast<Variable>(O.Target) : nullptr;
  return (V &&
          (V->ElementType == S.ValueType || V->StateSpace == Space::Tex)) ||
         expected(O, S);
}

} // namespace ptx2spv::ptx
