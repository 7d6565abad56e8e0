//===- ParseInitializer.cpp - Initial values ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An initialiser becomes bytes and relocations. The zeros after its last value
// are never stored, so a huge array that is mostly zero costs nothing.
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/ADT/APFloat.h"

using namespace llvm;

namespace ptx2spv::ptx {

bool Parser::parseInitializer(Variable &V) {
  SMLoc Loc = Tok.loc();
  advance();
  if (V.StateSpace != Space::Global && V.StateSpace != Space::Const)
    return error(Loc, "only '.global' and '.const' variables can have an "
                      "initial value");
  if (V.Link == Linkage::Extern)
    return error(Loc, "an '.extern' variable has its initial value where it is "
                      "defined");
  if (V.ElementType == Type::F16 || V.ElementType == Type::F16x2)
    return error(Loc, "a '." + spelling(V.ElementType) +
                          "' variable cannot have an initial value; declare it "
                          "as '.b" +
                          Twine(bitsOf(V.ElementType)) + "' and give its bits");
  if (kindOf(V.ElementType) == TypeKind::Opaque)
    return parseProperties(V);

  InitialBytes.clear();
  InitialAddresses.clear();
  SmallVector<uint64_t, 4> Extents(V.Dimensions);
  if (V.VectorWidth != 1)
    Extents.push_back(V.VectorWidth);
  uint64_t Count = 0;
  if (Extents.empty() ? !parseInitialValue(V)
                      : !parseInitialList(V, Extents, Count))
    return false;

  if (!V.Size) {
    Extents.front() = Count;
    V.Dimensions = keep(ArrayRef(Extents).take_front(V.Dimensions.size()));
  }
  V.HasInitializer = true;
  V.Bytes = keep<uint8_t>(InitialBytes);
  V.Relocations = keep<Relocation>(InitialAddresses);
  InitializedBytes += InitialBytes.size();
  return computeSize(V);
}

/// Reads `{...}` for the first of \p Extents, and counts its elements. Like
/// ptxas, and unlike C, this leaves no gap after a list that is short.
bool Parser::parseInitialList(const Variable &V, ArrayRef<uint64_t> Extents,
                              uint64_t &Count) {
  SMLoc Open = Tok.loc();
  if (!expect(Token::LBrace, "'{', one for each dimension"))
    return false;
  uint64_t Extent = Extents.front();
  ArrayRef<uint64_t> Inner = Extents.drop_front();

  Count = 0;
  if (!Tok.is(Token::RBrace)) {
    do {
      if (Extent && Count == Extent)
        return error(Tok.loc(), "too many initial values: there is room for " +
                                    Twine(Extent));
      ++Count;
      uint64_t InnerCount;
      if (Inner.empty() ? !parseInitialValue(V)
                        : !parseInitialList(V, Inner, InnerCount))
        return false;
    } while (accept(Token::Comma));
  }
  if (!expect(Token::RBrace, "',' or '}'"))
    return false;

  if (Inner.empty() && V.VectorWidth != 1 && Count != Extent)
    return error(Open, "a vector needs all its " + Twine(Extent) +
                           " initial values, but has " + Twine(Count));
  return true;
}

bool Parser::parseInitialValue(const Variable &V) {
  SMLoc Loc = Tok.loc();
  uint64_t Offset = InitialBytes.size();
  unsigned Size = bitsOf(V.ElementType) / 8;
  if (InitializedBytes + Offset + Size > limits::InitializedBytes)
    return error(Loc, "the initial values of this file exceed the limit of " +
                          Twine(limits::InitializedBytes >> 20) + " MiB");

  uint64_t Bits = 0;
  if (Tok.is(Token::Identifier)) {
    Relocation R;
    R.Offset = Offset;
    R.Size = Size;
    if (!parseInitialAddress(R))
      return false;
    if (isFloat(V.ElementType) || (Size != 4 && Size != 8))
      return error(Loc,
                   "an address does not fit in a '." + spelling(V.ElementType) +
                       "'; use '.u64', or take one byte with '0xFF(name)'");
    InitialAddresses.push_back(R);
  } else if (Tok.isInteger() && !isFloat(V.ElementType) && Lex.peek() == '(') {
    if (!parseMaskedValue(Offset, Bits))
      return false;
  } else if (!parseInitialNumber(V.ElementType, Bits)) {
    return false;
  }

  InitialBytes.resize(Offset + Size);
  for (uint8_t &Byte : MutableArrayRef(InitialBytes).take_back(Size)) {
    Byte = uint8_t(Bits);
    Bits >>= 8;
  }
  return true;
}

/// `0xFF00(name+4)` or `0xFF00(1234)`.
bool Parser::parseMaskedValue(uint64_t Offset, uint64_t &Bits) {
  unsigned Shift = countr_zero(Tok.Value);
  if (!Tok.Value || Shift % 8 || Tok.Value >> Shift != 0xff)
    return error(Tok.loc(),
                 "a mask must select one whole byte, as '0xFF00' does");
  require(Tok.loc(), "a mask", 71);
  advance();
  advance();
  if (Tok.is(Token::Identifier)) {
    Relocation R;
    R.Offset = Offset;
    R.Size = 1;
    R.Byte = Shift / 8;
    if (!parseInitialAddress(R))
      return false;
    InitialAddresses.push_back(R);
  } else {
    if (!parseIntegerExpression(Bits))
      return false;
    Bits = (Bits >> Shift) & 0xff;
  }
  return expect(Token::RParen, "')'");
}

bool Parser::parseInitialAddress(Relocation &R) {
  if (Tok.Text == "generic" && Lex.peek() == '(') {
    R.IsGeneric = true;
    advance();
    advance();
  }
  SMLoc Loc = Tok.loc();
  Symbol *Target;
  uint64_t Addend = 0;
  if (!parseSymbol(Target, "a variable or a function") ||
      (R.IsGeneric && !expect(Token::RParen, "')'")) || !parseOffset(Addend))
    return false;
  R.Target = Target;
  R.Addend = Addend;

  const auto *V = dyn_cast<Variable>(Target);
  if (!V)
    return !Addend || error(Loc, "a function's address cannot have an offset");
  if (V->StateSpace != Space::Global && V->StateSpace != Space::Const)
    return error(Loc, "'" + V->Name + "' is '." + spelling(V->StateSpace) +
                          "', but an initial value can hold only the address "
                          "of a '.global' or '.const' variable");
  R.IsGeneric |= M.Version < 31 && V->StateSpace == Space::Global;
  return true;
}

static uint64_t convertFloat(Constant C, Type To) {
  APFloat Value = C.Kind == Token::Float32
                      ? APFloat(APFloat::IEEEsingle(), APInt(32, C.Bits))
                      : APFloat(APFloat::IEEEdouble(), APInt(64, C.Bits));
  bool Inexact;
  Value.convert(To == Type::F32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble(),
                APFloat::rmNearestTiesToEven, &Inexact);
  return Value.bitcastToAPInt().getZExtValue();
}

bool Parser::parseInitialNumber(Type T, uint64_t &Bits) {
  SMLoc Loc = Tok.loc();
  Constant C;
  if (!parseExpression(C))
    return false;
  if (kindOf(T) != TypeKind::Bits && C.isInteger() == isFloat(T))
    return error(Loc, "a '." + spelling(T) + "' variable takes " +
                          (isFloat(T) ? "a float, such as '1.0', but this is "
                                        "an integer"
                                      : "an integer, but this is a float"));
  Bits = C.Bits;
  if (C.Kind == Token::Float64 && bitsOf(T) == 32) {
    Bits = convertFloat(C, Type::F32);
  } else if (C.Kind == Token::Float32 && T == Type::F64) {
    warning(Loc, "this '.f32' value is converted to '.f64', as the PTX manual "
                 "says; ptxas 13.0 copies its bits");
    Bits = convertFloat(C, Type::F64);
  }
  return true;
}

} // namespace ptx2spv::ptx
