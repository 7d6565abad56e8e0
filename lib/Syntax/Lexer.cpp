//===- Lexer.cpp - The tokens of PTX --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include <array>
#include <bit>
#include <charconv>
#include <limits>

using namespace llvm;

namespace ptx2spv::ptx {

namespace {
enum CharacterClass : uint8_t { Other, Blank, Digit, Letter };
} // namespace

static constexpr auto Classes = [] {
  std::array<CharacterClass, 256> Table = {};
  for (unsigned char C : {' ', '\t', '\n', '\r', '\f', '\v'})
    Table[C] = Blank;
  for (unsigned C = '0'; C <= '9'; ++C)
    Table[C] = Digit;
  for (unsigned C = 0; C < 26; ++C)
    Table['a' + C] = Table['A' + C] = Letter;
  Table['_'] = Table['$'] = Letter;
  return Table;
}();

/// The token that starts with each character, where that alone tells.
static constexpr auto SimpleTokens = [] {
  std::array<Token::Kind, 256> Table = {};
  for (unsigned C = 0; C < Table.size(); ++C)
    Table[C] = Classes[C] == Letter ? Token::Identifier : Token::Invalid;
  Table['%'] = Token::Identifier;
  // These start `_` and `WARP_SZ`.
  Table['_'] = Table['W'] = Token::Invalid;
  Table[','] = Token::Comma;
  Table[';'] = Token::Semicolon;
  Table[':'] = Token::Colon;
  Table['('] = Token::LParen;
  Table[')'] = Token::RParen;
  Table['['] = Token::LBracket;
  Table[']'] = Token::RBracket;
  Table['{'] = Token::LBrace;
  Table['}'] = Token::RBrace;
  Table['+'] = Token::Plus;
  Table['-'] = Token::Minus;
  Table['*'] = Token::Star;
  Table['^'] = Token::Caret;
  Table['~'] = Token::Tilde;
  Table['?'] = Token::Question;
  return Table;
}();

static CharacterClass classOf(char C) { return Classes[uint8_t(C)]; }
static bool isWordCharacter(char C) { return classOf(C) >= Digit; }

static Token::Kind invalid(Token &T, const char *Problem) {
  T.Problem = Problem;
  return Token::Invalid;
}

static Token::Kind classifyWord(Token &T, StringRef Word) {
  if (Word == "WARP_SZ") {
    T.Value = 32;
    return Token::Signed;
  }
  return Word == "_" ? Token::Underscore : Token::Identifier;
}

static const char *afterWord(const char *P) {
  while (isWordCharacter(*P))
    ++P;
  return P;
}

static const char *afterBlanks(const char *P) {
  while (classOf(*P) == Blank)
    ++P;
  return P;
}

void Lexer::skipWord() { Next = afterWord(Next); }

/// Skips one comment or line marker, if one is next.
bool Lexer::skipRemark() {
  return (*Next == '/' && skipComment()) || (*Next == '#' && skipLineMarker());
}

void Lexer::skipLine() {
  Next += StringRef(Next, End - Next).split('\n').first.size();
}

/// Leaves an unterminated comment for lex() to complain about.
bool Lexer::skipComment() {
  if (Next[1] == '/') {
    skipLine();
    return true;
  }
  if (Next[1] != '*')
    return false;
  size_t Close = StringRef(Next, End - Next).find("*/", 2);
  if (Close == StringRef::npos)
    return false;
  Next += Close + 2;
  return true;
}

/// Skips `#line 5 "a.cu"` and `# 5 "a.cu"`.
bool Lexer::skipLineMarker() {
  StringRef Rest = StringRef(Next + 1, End - Next - 1).ltrim(" \t");
  Rest.consume_front("line");
  Rest = Rest.ltrim(" \t");
  if (Rest.empty() || !isDigit(Rest.front()))
    return false;
  skipLine();
  return true;
}

bool Lexer::accept(char C) {
  if (*Next != C)
    return false;
  ++Next;
  return true;
}

char Lexer::peek() {
  Next = afterBlanks(Next);
  if (Next >= End)
    return 0;
  return *Next == '/' || *Next == '#' ? peekPastRemarks() : *Next;
}

LLVM_ATTRIBUTE_NOINLINE char Lexer::peekPastRemarks() {
  while (Next < End && skipRemark())
    Next = afterBlanks(Next);
  return Next < End ? *Next : 0;
}

StringRef Lexer::lexModifiers() {
  const char *Start = Next, *Stop = Next;
  while (*Stop == '.' || *Stop == ':')
    Stop = afterWord(Stop + 1);
  Next = Stop;
  return StringRef(Start, Stop - Start);
}

// Four tokens in five take this path, which calls nothing.
void Lexer::lex(Token &T) {
  const char *Start = afterBlanks(Next), *Stop = Start + 1;
  Token::Kind Kind = SimpleTokens[uint8_t(*Start)];
  if (Kind == Token::Invalid || Start >= End) {
    Next = Start;
    return lexComplex(T);
  }
  if (Kind == Token::Identifier) {
    Stop = afterWord(Stop);
    if (Stop == Start + 1 && *Start == '%')
      Kind = Token::Percent;
  }
  Next = Stop;
  T.TokenKind = Kind;
  T.Text = StringRef(Start, Stop - Start);
}

LLVM_ATTRIBUTE_NOINLINE void Lexer::lexComplex(Token &T) {
  if (!isDigit(*Next) && SimpleTokens[uint8_t(peek())] != Token::Invalid)
    return lex(T);
  const char *Start = Next = std::min(Next, End);
  T.Text = StringRef(Start, 0);
  if (Start == End) {
    T.TokenKind = Token::End;
  } else if (isDigit(*Start) || (*Start == '.' && isDigit(Start[1]))) {
    T.TokenKind = lexNumber(T);
  } else if (classOf(*Start) == Letter) {
    skipWord();
    T.TokenKind = classifyWord(T, StringRef(Start, Next - Start));
  } else {
    T.TokenKind = lexOther(T);
  }
  T.Text = StringRef(Start, Next - Start);
}

Token::Kind Lexer::lexOther(Token &T) {
  switch (*Next++) {
    // clang-format off
  case '.': return lexDotWord(T);
  case '"': return lexString(T);
  case '&': return accept('&') ? Token::AmpAmp : Token::Amp;
  case '|': return accept('|') ? Token::PipePipe : Token::Pipe;
  case '=': return accept('=') ? Token::EqualEqual : Token::Equal;
  case '!': return accept('=') ? Token::ExclaimEqual : Token::Exclaim;
    // clang-format on
  case '<':
    if (accept('<'))
      return Token::LessLess;
    return accept('=') ? Token::LessEqual : Token::Less;
  case '>':
    if (accept('>'))
      return Token::GreaterGreater;
    return accept('=') ? Token::GreaterEqual : Token::Greater;
  case '@':
    if (!StringRef(Next, End - Next).starts_with("@DWARF"))
      return Token::At;
    skipLine();
    return Token::DwarfLine;
  case '/':
    if (*Next != '*')
      return Token::Slash;
    Next = End;
    return invalid(T, "this comment has no closing '*/'");
  case '#':
    skipLine();
    return invalid(T, "preprocessor directives are not expanded here; run the "
                      "file through 'cpp -P' first");
  case '\033':
    skipLine();
    return invalid(
        T, "this is a terminal's colour code; save the PTX without colours");
  default:
    if (isASCII(Next[-1]))
      return invalid(T, "this character has no meaning in PTX");
    while (!isASCII(*Next))
      ++Next;
    return invalid(T, "non-ASCII text may stand only in comments and strings");
  }
}

Token::Kind Lexer::lexDotWord(Token &T) {
  if (!isWordCharacter(*Next))
    return invalid(T, "expected a word right after '.'");
  skipWord();
  if (StringRef(T.Text.data(), Next - T.Text.data()) != ".source_begin")
    return Token::DotWord;

  constexpr StringLiteral Close = ".source_end";
  size_t Size = StringRef(Next, End - Next).find(Close);
  if (Size == StringRef::npos) {
    Next = End;
    return invalid(T, "'.source_begin' has no '.source_end'");
  }
  Next += Size + Close.size();
  return Token::EmbeddedSource;
}

/// A backslash does not hide a quote: Windows paths may end with one.
Token::Kind Lexer::lexString(Token &T) {
  while (Next != End && *Next != '"' && *Next != '\n')
    ++Next;
  return accept('"') ? Token::String
                     : invalid(T, "this string has no closing '\"'");
}

/// Most numbers are such, and need none of the other checks.
inline bool Lexer::lexSmallDecimal(Token &T) {
  constexpr ptrdiff_t MaxDigits = std::numeric_limits<int64_t>::digits10;
  uint64_t Value = 0;
  const char *Stop = Next;
  for (; isDigit(*Stop); ++Stop)
    Value = 10 * Value + (*Stop - '0');
  if (Stop - Next > (*Next == '0' ? 1 : MaxDigits) || *Stop == '.' ||
      isWordCharacter(*Stop))
    return false;
  Next = Stop;
  T.Value = Value;
  return true;
}

Token::Kind Lexer::lexNumber(Token &T) {
  if (lexSmallDecimal(T))
    return Token::Signed;
  Token::Kind Kind;
  char Prefix = *Next == '0' ? toLower(Next[1]) : 0;
  if (Prefix == 'x' || Prefix == 'b') {
    Next += 2;
    Kind = lexInteger(T, Prefix == 'x' ? 16 : 2);
  } else if (Prefix == 'f' || Prefix == 'd') {
    Next += 2;
    Kind = lexHexFloat(T, Prefix == 'f' ? 8 : 16);
  } else {
    const char *P = Next;
    while (isDigit(*P))
      ++P;
    Kind = *P == '.' || *P == 'e' || *P == 'E'
               ? lexDecimalFloat(T)
               : lexInteger(T, *Next == '0' ? 8 : 10);
  }
  if (!isWordCharacter(*Next))
    return Kind;
  skipWord();
  return invalid(T, "this is not a valid number");
}

Token::Kind Lexer::lexInteger(Token &T, unsigned Radix) {
  auto [Stop, Error] = std::from_chars(Next, End, T.Value, Radix);
  Next = Stop;
  if (Error == std::errc::invalid_argument)
    return invalid(T, "this is not a valid number");
  if (Error == std::errc::result_out_of_range)
    return invalid(T, "this integer does not fit in 64 bits");
  return accept('U') || int64_t(T.Value) < 0 ? Token::Unsigned : Token::Signed;
}

Token::Kind Lexer::lexDecimalFloat(Token &T) {
  double Value = 0;
  auto [Stop, Error] = std::from_chars(Next, End, Value);
  Next = Stop;
  if (Error != std::errc())
    return invalid(T, "this number is outside the range of '.f64'");
  T.Value = std::bit_cast<uint64_t>(Value);
  return Token::Float64;
}

Token::Kind Lexer::lexHexFloat(Token &T, unsigned Digits) {
  const char *Start = Next;
  Next = std::from_chars(Start, End, T.Value, 16).ptr;
  if (Next - Start != Digits)
    return invalid(T, "a float's bits are '0f' and 8 hexadecimal digits, or "
                      "'0d' and 16");
  return Digits == 8 ? Token::Float32 : Token::Float64;
}

} // namespace ptx2spv::ptx
