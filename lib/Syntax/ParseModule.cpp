//===- ParseModule.cpp - The header and module-scope statements -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace ptx2spv::ptx {

namespace {
struct KnownArchitecture {
  unsigned Number;
  /// The version that introduced it.
  unsigned Version;
};
} // namespace

static constexpr KnownArchitecture Architectures[] = {
    {10, 10},  {11, 10},  {12, 12},  {13, 12}, {20, 20},  {21, 20},  {30, 30},
    {32, 40},  {35, 31},  {37, 41},  {50, 40}, {52, 41},  {53, 42},  {60, 50},
    {61, 50},  {62, 50},  {70, 60},  {72, 61}, {75, 63},  {80, 70},  {86, 71},
    {87, 74},  {88, 90},  {89, 78},  {90, 78}, {100, 86}, {101, 86}, {103, 88},
    {107, 94}, {110, 90}, {120, 87}, {121, 88}};

bool Parser::parseModule() {
  if (!parseHeader())
    return false;
  while (!Tok.is(Token::End) && !shouldStop()) {
    const char *Start = Tok.Text.begin();
    if (!parseModuleStatement())
      skipStatement(Start);
  }
  resolveBlockDeclarations();
  resolveAliases();
  return errorCount() == 0;
}

/// Nothing can be checked without it, so an error here is the last.
bool Parser::parseHeader() {
  SMLoc Start = Tok.loc();
  if (!accept(".version"))
    return expectedOneOf("'.version' at the start of the module", {".version"});
  if (!parseVersion())
    return false;
  keepText(Start);

  Start = Tok.loc();
  if (!accept(".target"))
    return expectedOneOf("'.target' after '.version'", {".target"});
  if (!parseTarget())
    return false;
  keepText(Start);
  return M.Target ||
         error(Start, "'.target' must name an architecture, such as 'sm_80'");
}

/// The table lacks what PTX 9.5 adds, but nothing that we translate changes its
/// meaning there.
static constexpr unsigned NewestCompatibleVersion = 95;

bool Parser::parseVersion() {
  auto [MajorText, MinorText] = Tok.Text.split('.');
  uint8_t Major, Minor;
  if (MajorText.getAsInteger(10, Major) || MinorText.getAsInteger(10, Minor) ||
      !Major)
    return expected("a version, such as '8.5'");
  M.Version = Major * 10 + std::min<unsigned>(Minor, 9);
  if (M.Version > NewestCompatibleVersion)
    warning(Tok.loc(), "PTX " + Tok.Text + " is newer than " +
                           Twine(NewestCompatibleVersion / 10) + "." +
                           Twine(NewestCompatibleVersion % 10) +
                           ", the newest known; what it adds will be refused");
  advance();
  return true;
}

bool Parser::parseTarget() {
  do {
    if (accept("map_f64_to_f32"))
      M.MapsF64ToF32 = true;
    else if (accept("texmode_independent"))
      M.IndependentSamplers = true;
    else if (!accept("texmode_unified") && !accept("debug") &&
             !parseArchitecture())
      return false;
  } while (accept(Token::Comma));
  return true;
}

bool Parser::parseArchitecture() {
  StringRef Rest = Tok.Text;
  uint16_t Number;
  if (!(Rest.consume_front("sm_") || Rest.consume_front("compute_")) ||
      Rest.consumeInteger(10, Number) ||
      !(Rest.empty() || (Rest == "a" && Number >= 90) ||
        (Rest == "f" && Number >= 100)))
    return expectedOneOf(
        "a target, such as 'sm_80'",
        {"debug", "map_f64_to_f32", "texmode_independent", "texmode_unified"});

  const KnownArchitecture *Known =
      find_if(Architectures,
              [&](const KnownArchitecture &A) { return A.Number == Number; });
  if (Known != std::end(Architectures)) {
    unsigned SuffixVersion = Rest == "a" ? 80 : Rest == "f" ? 88 : 0;
    require(Tok.loc(), "'" + Tok.Text + "'",
            std::max(Known->Version, SuffixVersion));
  } else if (M.Version > NewestVersion && Number > 100) {
    warning(Tok.loc(), "'" + Tok.Text +
                           "' is newer than any known architecture; what it "
                           "adds will be refused");
  } else {
    return error(Tok.loc(), "there is no architecture '" + Tok.Text + "'");
  }

  if (Number >= M.Target) {
    M.Target = Number;
    M.TargetSuffix = Rest.empty() ? 0 : Rest.front();
  }
  advance();
  return true;
}

bool Parser::parseAddressSize() {
  if (!Tok.isInteger() || (Tok.Value != 32 && Tok.Value != 64))
    return expected("an address size of 32 or 64");
  if (HasAddressSize || !M.Symbols.empty())
    return error(Tok.loc(), "'.address_size' may stand only once, before any "
                            "variable or function");
  HasAddressSize = true;
  if (Tok.Value == 32)
    M.Addresses32 = Tok.loc();
  advance();
  return true;
}

bool Parser::parseModuleStatement() {
  SMLoc Start = Tok.loc();
  bool Parsed;
  if (accept(".target"))
    Parsed = parseTarget();
  else if (accept(".address_size"))
    Parsed = parseAddressSize();
  else if (accept(".pragma"))
    Parsed = parsePragma();
  else if (Tok.Text == ".alias")
    Parsed = parseAlias();
  else if (startsDebugDirective())
    Parsed = parseDebugDirective();
  else if (Tok.Text == ".version") {
    error(Start, "a second module starts here; put each in a file of its own, "
                 "and pass the files together");
    Stopped = true;
    return false;
  } else
    return parseDeclaration();

  if (Parsed)
    keepText(Start);
  return Parsed;
}

bool Parser::parseDeclaration() {
  Linkage Link = StringSwitch<Linkage>(Tok.Text)
                     .Case(".visible", Linkage::Visible)
                     .Case(".extern", Linkage::Extern)
                     .Case(".weak", Linkage::Weak)
                     .Case(".common", Linkage::Common)
                     .Default(Linkage::Internal);
  if (Link == Linkage::Weak)
    require(Tok.loc(), "'.weak'", 31);
  if (Link == Linkage::Common)
    require(Tok.loc(), "'.common'", 50, 20);
  if (Link != Linkage::Internal)
    advance();

  if (Tok.Text == ".entry" || Tok.Text == ".func")
    return parseFunction(Link);
  if (startsVariable())
    return parseVariables(Link);
  return expectedOneOf(
      Link != Linkage::Internal ? "a function or a variable"
      : Current                 ? "an instruction or a declaration"
                                : "a directive",
      {".address_size", ".alias",   ".branchtargets", ".callprototype",
       ".calltargets",  ".common",  ".const",         ".entry",
       ".extern",       ".file",    ".func",          ".global",
       ".loc",          ".local",   ".param",         ".pragma",
       ".reg",          ".section", ".shared",        ".target",
       ".visible",      ".weak"});
}

bool Parser::parsePragma() {
  do {
    if (!expect(Token::String, "a string"))
      return false;
  } while (accept(Token::Comma));
  return expectSemicolon();
}

bool Parser::parseAlias() {
  SMLoc Start = Tok.loc();
  require(Start, "'.alias'", 63, 30);
  advance();
  auto ParseFunctionName = [&](Function *&F) {
    SMLoc Loc = Tok.loc();
    Symbol *S;
    if (!parseSymbol(S, "a function"))
      return false;
    F = dyn_cast<Function>(S);
    return (F && !F->IsKernel) ||
           error(Loc, "'.alias' takes device functions, and '" + S->Name +
                          "' is not one");
  };
  Alias A{nullptr, nullptr, Start};
  if (!ParseFunctionName(A.Declaration) || !expect(Token::Comma, "','") ||
      !ParseFunctionName(A.Aliasee) || !expectSemicolon())
    return false;
  Aliases.push_back(A);
  return true;
}

} // namespace ptx2spv::ptx
