//===- ParseDebug.cpp - Debugging directives ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `.file` and `.loc` give line information. The rest is checked for its shape,
// and kept only as text.
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"

using namespace llvm;

namespace ptx2spv::ptx {

/// Undoes the `\\` and `\303` with which compilers write a path. Any other
/// backslash belongs to a Windows path that was not escaped.
static std::string unquote(StringRef Quoted) {
  std::string Result;
  for (StringRef Rest = Quoted.drop_front().drop_back(); !Rest.empty();) {
    uint8_t Byte;
    if (Rest.consume_front("\\\\")) {
      Result += '\\';
    } else if (Rest.front() == '\\' && Rest.size() >= 4 &&
               !Rest.substr(1, 3).getAsInteger(8, Byte) && Byte >= 0x80) {
      Result += char(Byte);
      Rest = Rest.drop_front(4);
    } else {
      Result += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  return Result;
}

bool Parser::startsDebugDirective() const {
  if (Tok.Text == ".loc" || Tok.Text == ".loc_intermediate")
    return Current;
  if (Tok.Text == ".section" || Tok.Text == ".nv_intermediate_source_section")
    return !Current;
  return Tok.Text == ".file" || Tok.is(Token::DwarfLine);
}

bool Parser::parseDebugDirective() {
  if (accept(".loc"))
    return parseLoc();
  if (accept(".file"))
    return parseFile();
  if (accept(".section"))
    return parseSection();
  if (accept(Token::DwarfLine))
    return true;

  require(Tok.loc(), "'" + Tok.Text + "'", 94);
  SourcePoint Unused;
  return accept(".loc_intermediate") ? parseSourcePoint(Unused)
                                     : parseIntermediateSource();
}

bool Parser::parseFile() {
  SMLoc Loc = Tok.loc();
  uint64_t Index;
  if (!expectCount(Index, 0, UINT32_MAX, "a file's index"))
    return false;
  if (!Tok.is(Token::String))
    return expected("a file's name in quotes");
  std::string Name = unquote(Tok.Text);
  advance();
  // Some versions of LLVM write the directory and the name apart.
  if (Tok.is(Token::String)) {
    std::string Rest = unquote(Tok.Text);
    Name = Name.empty() || Rest.starts_with('/') ? Rest : Name + "/" + Rest;
    advance();
  }
  for (const char *What : {"a timestamp", "a file's size"})
    if (uint64_t Unused;
        accept(Token::Comma) && !expectCount(Unused, 0, UINT64_MAX, What))
      return false;

  if (!FileIndices.insert(Index).second)
    return error(Loc, "file " + Twine(Index) + " is already declared");
  M.Files.push_back({uint32_t(Index), std::move(Name)});
  return true;
}

bool Parser::parseSourcePoint(SourcePoint &Point) {
  uint64_t File, Line, Column;
  if (!expectCount(File, 0, UINT32_MAX, "a file's index") ||
      !expectCount(Line, 0, UINT32_MAX, "a line number") ||
      !expectCount(Column, 0, UINT32_MAX, "a column"))
    return false;
  Point = {uint32_t(File), uint32_t(Line), uint32_t(Column)};
  return true;
}

bool Parser::parseLoc() {
  SourcePosition &Position = Current->SourcePositions.emplace_back();
  Position.Position = Current->Instructions.size();
  if (!parseSourcePoint(Position))
    return false;
  while (accept(Token::Comma)) {
    if (accept("function_name")) {
      if (!parseSectionValue())
        return false;
    } else if (accept("inlined_at")) {
      if (!parseSourcePoint(Position.InlinedAt.emplace()))
        return false;
    } else {
      return expectedOneOf("'function_name' or 'inlined_at'",
                           {"function_name", "inlined_at"});
    }
  }
  return true;
}

/// Numbers, labels and sections, added and subtracted. The names may be those
/// of any function's labels and variables, so they are not looked up.
bool Parser::parseSectionValue() {
  do {
    accept(Token::Minus);
    if (!Tok.isInteger() && !Tok.is(Token::Identifier) &&
        !Tok.is(Token::DotWord))
      return expected("an integer, a label or a section's name");
    advance();
  } while (accept(Token::Plus) || Tok.is(Token::Minus));
  return true;
}

bool Parser::parseSection() {
  if (!expect(Token::DotWord, "a section's name, such as '.debug_info'") ||
      !expect(Token::LBrace, "'{'"))
    return false;
  while (!accept(Token::RBrace)) {
    if (Tok.is(Token::Identifier) && Lex.peek() == ':') {
      advance();
      advance();
      continue;
    }
    if (!accept(".b8") && !accept(".b16") && !accept(".b32") && !accept(".b64"))
      return expected("'.b8', '.b16', '.b32', '.b64', a label or '}'");
    do {
      if (!parseSectionValue())
        return false;
    } while (accept(Token::Comma));
  }
  return true;
}

bool Parser::parseIntermediateSource() {
  auto Field = [&](StringRef Name) {
    return (accept(Name) || expectedOneOf("'" + Name + "'", Name)) &&
           expect(Token::Colon, "':'");
  };
  advance();
  if (!expect(Token::LBrace, "'{'"))
    return false;
  while (accept(".code_block")) {
    uint64_t File;
    if (!expect(Token::LBrace, "'{'") || !Field(".ir_name") ||
        !expect(Token::String, "a string") || !Field(".sourceFileName") ||
        !expectCount(File, 0, UINT32_MAX, "a file's index") ||
        !expect(Token::EmbeddedSource, "'.source_begin'") ||
        !expect(Token::RBrace, "'}'"))
      return false;
  }
  return expect(Token::RBrace, "'.code_block' or '}'");
}

} // namespace ptx2spv::ptx
