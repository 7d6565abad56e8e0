//===- ParseExpression.cpp - Constant expressions -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C's operators on 64-bit integers and doubles, folded as they are read. Where
// the manual leaves a result open, or says two things, it is that of ptxas.
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/Support/SaveAndRestore.h"
#include <bit>

using namespace llvm;

namespace ptx2spv::ptx {

/// 0 for a token that is not a binary operator.
static unsigned precedenceOf(Token::Kind K) {
  switch (K) {
  case Token::Star:
  case Token::Slash:
  case Token::Percent:
    return 10;
  case Token::Plus:
  case Token::Minus:
    return 9;
  case Token::LessLess:
  case Token::GreaterGreater:
    return 8;
  case Token::Less:
  case Token::LessEqual:
  case Token::Greater:
  case Token::GreaterEqual:
    return 7;
  case Token::EqualEqual:
  case Token::ExclaimEqual:
    return 6;
  case Token::Amp:
    return 5;
  case Token::Caret:
    return 4;
  case Token::Pipe:
    return 3;
  case Token::AmpAmp:
    return 2;
  case Token::PipePipe:
    return 1;
  default:
    return 0;
  }
}

static Constant truth(bool Value) { return {Token::Signed, Value}; }

template <typename T>
static std::optional<Constant> compare(Token::Kind Operator, T A, T B) {
  switch (Operator) {
  case Token::Less:
    return truth(A < B);
  case Token::LessEqual:
    return truth(A <= B);
  case Token::Greater:
    return truth(A > B);
  case Token::GreaterEqual:
    return truth(A >= B);
  case Token::EqualEqual:
    return truth(A == B);
  case Token::ExclaimEqual:
    return truth(A != B);
  default:
    return std::nullopt;
  }
}

/// Nothing if the operator takes only integers.
static std::optional<Constant> foldFloats(Token::Kind Operator, double A,
                                          double B) {
  auto Float = [](double Value) {
    return Constant{Token::Float64, std::bit_cast<uint64_t>(Value)};
  };
  switch (Operator) {
  case Token::Plus:
    return Float(A + B);
  case Token::Minus:
    return Float(A - B);
  case Token::Star:
    return Float(A * B);
  case Token::Slash:
    return Float(A / B);
  default:
    return compare(Operator, A, B);
  }
}

static Constant foldIntegers(Token::Kind Operator, Constant Left,
                             Constant Right) {
  uint64_t A = Left.Bits, B = Right.Bits;
  bool Signed = Left.Kind == Token::Signed && Right.Kind == Token::Signed;
  Token::Kind Usual = Signed ? Token::Signed : Token::Unsigned;
  switch (Operator) {
  case Token::Plus:
    return {Usual, A + B};
  case Token::Minus:
    return {Usual, A - B};
  case Token::Star:
    return {Usual, A * B};
  case Token::Slash:
    if (!Signed)
      return {Usual, A / B};
    return {Usual, int64_t(B) == -1 ? -A : uint64_t(int64_t(A) / int64_t(B))};
  case Token::Percent:
    return {Token::Unsigned, A % B};
  case Token::LessLess:
    return {Left.Kind, A << B % 64};
  case Token::GreaterGreater:
    return {Left.Kind, Left.Kind == Token::Signed
                           ? uint64_t(int64_t(A) >> B % 64)
                           : A >> B % 64};
  case Token::Amp:
    return {Usual, A & B};
  case Token::Caret:
    return {Usual, A ^ B};
  case Token::Pipe:
    return {Usual, A | B};
  case Token::AmpAmp:
    return truth(A && B);
  case Token::PipePipe:
    return truth(A || B);
  default:
    return Signed ? *compare<int64_t>(Operator, A, B)
                  : *compare(Operator, A, B);
  }
}

bool Parser::fold(const Token &Operator, Constant &Left, Constant Right) {
  if (Left.Kind == Token::Float32 || Right.Kind == Token::Float32)
    return error(Operator.loc(), "a '0f' constant cannot be part of an "
                                 "expression; write it in decimal or as '0d'");
  if (Left.isInteger() != Right.isInteger())
    return error(Operator.loc(),
                 "'" + Operator.Text + "' cannot mix an integer and a float");
  bool IsZero = !(Right.isInteger() ? Right.Bits : Right.Bits << 1);
  if (IsZero && (Operator.is(Token::Slash) || Operator.is(Token::Percent)))
    return error(Operator.loc(), "division by zero in a constant expression");

  if (Left.isInteger()) {
    Left = foldIntegers(Operator.TokenKind, Left, Right);
    return true;
  }
  std::optional<Constant> Result =
      foldFloats(Operator.TokenKind, std::bit_cast<double>(Left.Bits),
                 std::bit_cast<double>(Right.Bits));
  if (!Result)
    return error(Operator.loc(), "'" + Operator.Text + "' takes only integers");
  Left = *Result;
  return true;
}

bool Parser::parseExpression(Constant &C) {
  if (!parseUnary(C) || !parseBinary(C, 1))
    return false;
  SMLoc Loc = Tok.loc();
  if (!accept(Token::Question))
    return true;

  SaveAndRestore Depth(ExpressionDepth, ExpressionDepth + 1);
  Constant IfTrue, IfFalse;
  if (!parseExpression(IfTrue) || !expect(Token::Colon, "':'") ||
      !parseExpression(IfFalse))
    return false;
  if (!C.isInteger() || IfTrue.isInteger() != IfFalse.isInteger())
    return error(Loc, "'?' takes an integer, then two integers or two floats");
  C = C.Bits ? IfTrue : IfFalse;
  return true;
}

bool Parser::parseIntegerExpression(uint64_t &Value) {
  SMLoc Loc = Tok.loc();
  Constant C;
  if (!parseExpression(C))
    return false;
  Value = C.Bits;
  return C.isInteger() || error(Loc, "expected an integer, but found a float");
}

bool Parser::parseOffset(uint64_t &Offset) {
  return !(accept(Token::Plus) || Tok.is(Token::Minus)) ||
         parseIntegerExpression(Offset);
}

bool Parser::parseBinary(Constant &Left, unsigned MinPrecedence) {
  while (precedenceOf(Tok.TokenKind) >= MinPrecedence) {
    Token Operator = Tok;
    advance();
    Constant Right;
    if (!parseUnary(Right) ||
        !parseBinary(Right, precedenceOf(Operator.TokenKind) + 1) ||
        !fold(Operator, Left, Right))
      return false;
  }
  return true;
}

bool Parser::parseUnary(Constant &C) {
  if (ExpressionDepth > limits::Nesting)
    return tooDeep("expressions");
  SaveAndRestore Depth(ExpressionDepth, ExpressionDepth + 1);
  Token First = Tok;
  switch (First.TokenKind) {
  case Token::Signed:
  case Token::Unsigned:
  case Token::Float32:
  case Token::Float64:
    C = {First.TokenKind, First.Value};
    advance();
    return true;
  case Token::LParen:
    return parseParenthesized(C);
  case Token::Plus:
    advance();
    return parseUnary(C);
  case Token::Minus:
    advance();
    if (!parseUnary(C))
      return false;
    C.Bits = C.isInteger()
                 ? -C.Bits
                 : C.Bits ^ (1ULL << (C.Kind == Token::Float32 ? 31 : 63));
    return true;
  case Token::Exclaim:
  case Token::Tilde:
    advance();
    if (!parseUnary(C))
      return false;
    if (!C.isInteger())
      return error(First.loc(), "'" + First.Text + "' takes only integers");
    C = First.is(Token::Tilde) ? Constant{Token::Unsigned, ~C.Bits}
                               : truth(!C.Bits);
    return true;
  default:
    return expected("a constant");
  }
}

/// `(1 + 2)`, or a cast.
bool Parser::parseParenthesized(Constant &C) {
  advance();
  if (!Tok.is(Token::DotWord))
    return parseExpression(C) && expect(Token::RParen, "')'");

  Token Cast = Tok;
  if (!accept(".s64") && !accept(".u64"))
    return expected("a cast to '.s64' or '.u64'");
  if (!expect(Token::RParen, "')'") || !parseUnary(C))
    return false;
  if (!C.isInteger())
    return error(Cast.loc(), "'(" + Cast.Text + ")' takes only integers");
  C.Kind = Cast.Text == ".s64" ? Token::Signed : Token::Unsigned;
  return true;
}

} // namespace ptx2spv::ptx
