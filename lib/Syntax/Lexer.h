//===- Lexer.h - The tokens of PTX ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_LEXER_H
#define PTX2SPV_LIB_SYNTAX_LEXER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SMLoc.h"
#include <cstdint>

namespace ptx2spv::ptx {

struct Token {
  enum Kind : uint8_t {
    End,
    /// Problem says what is wrong with it.
    Invalid,
    Identifier,
    /// A word with a leading dot: a directive, a type or a selector.
    DotWord,
    /// Value holds an integer, or a float's bits.
    Signed,
    Unsigned,
    Float32,
    Float64,
    String,
    /// A whole `@@DWARF` line.
    DwarfLine,
    /// Everything from `.source_begin` to `.source_end`.
    EmbeddedSource,

    Amp,
    AmpAmp,
    At,
    Caret,
    Colon,
    Comma,
    Equal,
    EqualEqual,
    Exclaim,
    ExclaimEqual,
    Greater,
    GreaterEqual,
    GreaterGreater,
    LBrace,
    LBracket,
    LParen,
    Less,
    LessEqual,
    LessLess,
    Minus,
    Percent,
    Pipe,
    PipePipe,
    Plus,
    Question,
    RBrace,
    RBracket,
    RParen,
    Semicolon,
    Slash,
    Star,
    Tilde,
    Underscore,
  };

  Kind TokenKind = End;
  llvm::StringRef Text;
  uint64_t Value = 0;
  const char *Problem = nullptr;

  bool is(Kind K) const { return TokenKind == K; }
  bool isInteger() const { return is(Signed) || is(Unsigned); }
  /// Whether \p C follows, with no blank between.
  bool touches(char C) const { return *Text.end() == C; }
  llvm::SMLoc loc() const { return llvm::SMLoc::getFromPointer(Text.data()); }
};

/// Splits text into tokens. It allocates nothing and reports nothing, and it
/// is cheap to copy.
class Lexer {
public:
  /// \p Text lies in a buffer that ends with a NUL, and ends between tokens.
  explicit Lexer(llvm::StringRef Text) : Next(Text.begin()), End(Text.end()) {}

  void lex(Token &T);
  /// Like lex(), where the next token is the one character that touches \p T.
  void lexTouching(Token &T, Token::Kind Kind) {
    T.TokenKind = Kind;
    T.Text = llvm::StringRef(T.Text.end(), 1);
    Next = T.Text.end();
  }
  /// The first character of the next token.
  char peek();
  /// Reads a run of modifiers, such as `.shared::cta.2d.b32`, which do not
  /// follow the rules for tokens. The next character is a dot.
  llvm::StringRef lexModifiers();
  /// The bytes of \p Word, a token of this text, as a number; 0 if they do not
  /// fit.
  uint64_t shortKey(llvm::StringRef Word) const {
    if (Word.size() > 8 || End - Word.data() < 8)
      return 0;
    return llvm::support::endian::read64le(Word.data())
           << 8 * (8 - Word.size());
  }
  void rewind(const char *Position) { Next = Position; }

private:
  char peekPastRemarks();
  bool skipRemark();
  bool skipComment();
  bool skipLineMarker();
  void skipLine();
  void skipWord();
  bool accept(char C);
  void lexComplex(Token &T);
  Token::Kind lexOther(Token &T);
  Token::Kind lexDotWord(Token &T);
  Token::Kind lexString(Token &T);
  Token::Kind lexNumber(Token &T);
  bool lexSmallDecimal(Token &T);
  Token::Kind lexInteger(Token &T, unsigned Radix);
  Token::Kind lexDecimalFloat(Token &T);
  Token::Kind lexHexFloat(Token &T, unsigned Digits);

  const char *Next;
  const char *End;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_LEXER_H
