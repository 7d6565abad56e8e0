//===- ParseOperand.cpp - Names, constants and addresses ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ptx2spv::ptx {

using Kind = Operand::Kind;

bool Parser::parseOperand(Operand &O) {
  if (Tok.is(Token::LBracket))
    return parseAddress(O);
  if (!parseValue(O))
    return false;
  if (Tok.is(Token::LBracket) && O.OperandKind == Kind::Symbol)
    return parseSubscript(O);
  if (!accept(Token::Pipe))
    return true;

  Operand Halves[2] = {O};
  if (!parseScalar(Halves[1]))
    return false;
  O = Operand();
  O.OperandKind = Kind::Pair;
  O.Loc = Halves[0].Loc;
  O.Elements = keep<Operand>(Halves);
  return true;
}

bool Parser::parseAddress(Operand &O) {
  O.OperandKind = Kind::Address;
  O.Loc = Tok.loc();
  advance();
  SmallVector<Operand, 3> Elements;
  if (!Tok.is(Token::Identifier)) {
    if (!parseIntegerExpression(O.Value))
      return false;
  } else {
    if (!parseName(Elements.emplace_back()) || !parseOffset(O.Value))
      return false;
    while (accept(Token::Comma))
      if (!parseValue(Elements.emplace_back()))
        return false;
    O.Elements = keep<Operand>(Elements);
  }
  if (!expect(Token::RBracket, "']'"))
    return false;
  if (accept(".unified"))
    O.Selector = "unified";
  return true;
}

/// Turns the array \p O into the address of `O[i+1]`.
bool Parser::parseSubscript(Operand &O) {
  const auto *Array = dyn_cast<Variable>(O.Target);
  if (!Array || Array->Dimensions.empty() || O.Value || O.Negated)
    return error(Tok.loc(), "only an array's name can be indexed");
  if (Array->VectorWidth != 1)
    warning(Tok.loc(), "this index counts vectors, as the PTX manual says; "
                       "ptxas 13.0 counts their elements");
  advance();
  SmallVector<Operand, 2> Elements = {O};
  uint64_t Index = 0;
  if (Tok.is(Token::Identifier)
          ? !parseName(Elements.emplace_back()) || !parseOffset(Index)
          : !parseIntegerExpression(Index))
    return false;
  O.OperandKind = Kind::Address;
  O.IsSubscript = true;
  O.Target = nullptr;
  O.Value = Index * Array->VectorWidth * (bitsOf(Array->ElementType) / 8);
  O.Elements = keep<Operand>(Elements);
  return expect(Token::RBracket, "']'");
}

bool Parser::parseValue(Operand &O) {
  return Tok.is(Token::LBrace) ? parseGroup(O, Kind::Vector) : parseScalar(O);
}

/// A Vector of scalars, or a List of values.
bool Parser::parseGroup(Operand &O, Kind K) {
  O.OperandKind = K;
  O.Loc = Tok.loc();
  advance();
  bool IsList = K == Kind::List;
  if (IsList && accept(Token::RParen))
    return true;
  SmallVector<Operand, 8> Elements;
  do {
    Operand &Element = Elements.emplace_back();
    if (!(IsList ? parseValue(Element) : parseScalar(Element)))
      return false;
  } while (accept(Token::Comma));
  O.Elements = keep<Operand>(Elements);
  return IsList ? expect(Token::RParen, "',' or ')'")
                : expect(Token::RBrace, "',' or '}'");
}

/// `!p`, or the `-a` of `vmad`.
bool Parser::parseNegatedName(Operand &O) {
  Token Operator = Tok;
  advance();
  O.Negated = true;
  if (!parseName(O))
    return false;
  Type T = Type::None;
  if (O.OperandKind == Kind::Register)
    T = Current->Registers[O.Index].ElementType;
  else if (O.OperandKind == Kind::Special)
    T = describe(SpecialRegister(O.Index)).ElementType;

  if (Operator.is(Token::Exclaim))
    return T == Type::Pred ||
           error(Operator.loc(), "'!' applies only to a predicate");
  return (O.OperandKind == Kind::Register && T != Type::Pred) ||
         error(Operator.loc(),
               "'-' applies only to a register that holds a number");
}

bool Parser::parseScalar(Operand &O) {
  if (Tok.is(Token::Exclaim) || Tok.is(Token::Minus)) {
    Token Next;
    Lexer(Lex).lex(Next);
    if (Next.is(Token::Identifier))
      return parseNegatedName(O);
  }
  if (Tok.is(Token::Identifier)) {
    if (!parseName(O))
      return false;
    bool TakesOffset = O.OperandKind == Kind::Symbol ||
                       (O.OperandKind == Kind::Register &&
                        O.Component == Operand::Whole && O.Selector.empty());
    return !TakesOffset || parseOffset(O.Value);
  }

  O.Loc = Tok.loc();
  if (accept(Token::Underscore))
    return true;
  if (Tok.is(Token::Comma) || Tok.is(Token::Semicolon) ||
      Tok.is(Token::RBrace) || Tok.is(Token::End))
    return expected("an operand");
  Constant C;
  if (!parseExpression(C))
    return false;
  O.Value = C.Bits;
  O.OperandKind = C.isInteger()              ? Kind::Integer
                  : C.Kind == Token::Float32 ? Kind::Float32
                                             : Kind::Float64;
  return true;
}

bool Parser::parseName(Operand &O) {
  StringRef Name = Tok.Text;
  O.Loc = Tok.loc();
  unsigned VectorWidth = 1;
  Scopes::Match Match = Names.find(Name);
  if (!Match.Found) {
    std::optional<SpecialRegister> Special;
    if (Name.starts_with('%'))
      Special = parseSpecialRegister(Name.drop_front());
    if (!Special)
      return undeclared(Tok);
    O.OperandKind = Kind::Special;
    O.Index = unsigned(*Special);
    VectorWidth = describe(*Special).VectorWidth;
  } else if (Match.Found->BindingKind == Binding::Kind::Symbol) {
    O.OperandKind = Kind::Symbol;
    O.Target = Match.Found->Target;
    noteMention(*O.Target);
    FunctionAddresses += isa<Function>(O.Target);
  } else if (Match.Found->BindingKind == Binding::Kind::Label) {
    O.OperandKind = Kind::Label;
    O.Index = Match.Found->Index;
  } else {
    O.OperandKind = Kind::Register;
    O.Index = Names.mention(Match, Name, *Current);
    VectorWidth = Match.Found->VectorWidth;
    Names.remember(Lex.shortKey(Name), O.Index);
  }
  advance();
  // A directive on the next line means that a semicolon is missing.
  return !Tok.is(Token::DotWord) || (Tok.Text.size() > 2 && startsLine()) ||
         parseSelectors(O, Name, VectorWidth);
}

/// `.x` of a vector, then `.b0` or `.h10` for a video instruction.
bool Parser::parseSelectors(Operand &O, StringRef Name, unsigned VectorWidth) {
  size_t Component = StringRef("xyzwrgba").find(Tok.Text[1]);
  if (Tok.Text.size() == 2 && Component != StringRef::npos) {
    O.Component = Component % 4;
    if (VectorWidth == 1 || O.Component >= VectorWidth)
      return error(Tok.loc(),
                   "'" + Name + "' has no element '" + Tok.Text + "'");
    advance();
    if (!Tok.is(Token::DotWord) || startsLine())
      return true;
  }
  O.Selector = Tok.Text.drop_front();
  if (O.OperandKind != Kind::Register || O.Selector.size() < 2 ||
      !StringRef("bh").contains(O.Selector.front()) ||
      !all_of(O.Selector.drop_front(), isDigit))
    return expected("an element such as '.x', or a selector such as '.b0'");
  advance();
  return true;
}

} // namespace ptx2spv::ptx
