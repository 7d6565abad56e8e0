//===- Parser.cpp - Tokens, errors and recovery ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/Parser.h"
#include "ParserImpl.h"
#include "Source.h"
#include "ptx2spv/Support/Limits.h"

using namespace llvm;

namespace ptx2spv::ptx {

std::unique_ptr<Module> parse(MemoryBufferRef Source, DiagnosticEngine &Diags,
                              Bodies Policy) {
  std::optional<StringRef> Text = loadSource(Source, Diags);
  if (!Text)
    return nullptr;
  auto M = std::make_unique<Module>();
  if (!Parser(*Text, *M, Diags, Policy).parseModule())
    return nullptr;
  return M;
}

Parser::Parser(StringRef Text, Module &M, DiagnosticEngine &Diags,
               Bodies Policy)
    : M(M), Diags(Diags), Checker(M, Diags), Lex(Text),
      PreviousEnd(Text.begin()), LastDefinition{Text.begin(), Text.begin()},
      Policy(Policy), Arena(&M.Allocator), EarlierErrors(Diags.errorCount()) {
  Lex.lex(Tok);
}

bool Parser::expectName(StringRef &Name, const char *What) {
  Name = Tok.Text;
  return expect(Token::Identifier, What);
}

bool Parser::missingSemicolon() {
  if (Tok.is(Token::Invalid) || !(startsLine() || Tok.is(Token::RBrace)))
    return expected("';'");
  // The statement is whole, so the next one can be read as it stands.
  error(SMLoc::getFromPointer(PreviousEnd),
        "expected ';' at the end of the statement");
  return true;
}

bool Parser::expectCount(uint64_t &Value, uint64_t Min, uint64_t Max,
                         const Twine &What) {
  if (!Tok.isInteger())
    return expected(What);
  Value = Tok.Value;
  if (Value < Min || Value > Max)
    return error(Tok.loc(), What + " must be from " + Twine(Min) + " to " +
                                Twine(Max) + ", but is " + Twine(Value));
  advance();
  return true;
}

bool Parser::startsLine() const {
  return StringRef(PreviousEnd, Tok.Text.begin() - PreviousEnd).contains('\n');
}

StringRef Parser::textFrom(SMLoc Start) const {
  const char *Begin = Start.getPointer();
  return StringRef(Begin, std::max(Begin, PreviousEnd) - Begin);
}

void Parser::keepText(SMLoc Start) {
  Directive D;
  D.Text = textFrom(Start);
  D.Position = Current ? Current->Instructions.size() : M.Symbols.size();
  (Current ? Current->Directives : M.Directives).push_back(D);
}

void Parser::keepDeclaration(const Symbol &S) {
  Directive D{Directive::Kind::Symbol};
  D.Position = Current->Instructions.size();
  D.Declared = &S;
  // Whatever is linked, or that hosts can see, must stay the same object.
  const auto *V = dyn_cast<Variable>(&S);
  MustKeepBody |= S.InBlock || V->StateSpace == Space::Global ||
                  V->StateSpace == Space::Const;
  Current->Directives.push_back(D);
}

bool Parser::error(SMLoc Loc, const Twine &Message) {
  if (!shouldStop())
    Diags.error(Loc, Message);
  return false;
}

void Parser::warning(SMLoc Loc, const Twine &Message) {
  if (Warnings++ < limits::Errors)
    Diags.warning(Loc, Message);
}

void Parser::note(SMLoc Loc, const Twine &Message) {
  if (!Stopped)
    Diags.report(Severity::Note, Loc, Message);
}

bool Parser::shouldStop() {
  if (!Stopped && errorCount() >= limits::Errors) {
    note(Tok.loc(),
         "stopping here, after " + Twine(limits::Errors) + " errors");
    Stopped = true;
  }
  return Stopped;
}

/// "; did you mean 'x'?", or nothing if no candidate is near \p Word.
template <typename Range>
static std::string suggest(StringRef Word, const Range &Candidates) {
  // The cost of a comparison is the product of the lengths.
  constexpr size_t MaxLength = 256;
  unsigned Limit = std::min<size_t>((Word.size() + 1) / 3, 2);
  if (Word.size() > MaxLength || !Limit)
    return "";
  StringRef Nearest;
  unsigned Best = Limit + 1;
  for (StringRef Candidate : Candidates) {
    unsigned Distance = Word.edit_distance_insensitive(Candidate, true, Limit);
    if (Distance < Best && Candidate != Word) {
      Best = Distance;
      Nearest = Candidate;
    }
  }
  return Nearest.empty() ? "" : ("; did you mean '" + Nearest + "'?").str();
}

bool Parser::expected(const Twine &What) { return expectedOneOf(What, {}); }

bool Parser::expectedOneOf(const Twine &What, ArrayRef<StringRef> Words) {
  if (Tok.is(Token::Invalid))
    return error(Tok.loc(), Tok.Problem);
  if (Tok.is(Token::End)) {
    error(SMLoc::getFromPointer(PreviousEnd),
          "expected " + What + ", but the file ends here");
    Stopped = true;
    return false;
  }
  StringRef Shown = Tok.Text.split('\n').first.take_front(80);
  return error(Tok.loc(), "expected " + What + ", but found '" + Shown +
                              (Shown == Tok.Text ? "'" : "...'") +
                              suggest(Tok.Text, Words));
}

bool Parser::undeclared(StringRef Name, SMLoc Loc, const char *What,
                        ArrayRef<std::string> Candidates) {
  return error(Loc,
               "'" + Name + "' is not " + What + suggest(Name, Candidates));
}

bool Parser::undeclared(const Token &Name) {
  if (!ReportedNames.insert(Name.Text).second)
    return false;
  if (const Binding *Range = Names.findRange(Name.Text)) {
    error(Name.loc(), "'" + Name.Text + "' is past the end of '" + Range->Name +
                          "<" + Twine(Range->Index) +
                          ">', which counts from 0");
    note(Range->Loc, "the range is declared here");
    return false;
  }
  std::vector<std::string> Candidates = Names.namesLike(Name.Text);
  for (const SpecialRegisterInfo &Special : allSpecialRegisters())
    Candidates.push_back(("%" + Special.Name).str());
  return undeclared(Name.Text, Name.loc(), "declared", Candidates);
}

bool Parser::redeclared(StringRef Name, SMLoc Loc, SMLoc Previous) {
  error(Loc, "'" + Name + "' is already declared in this scope");
  note(Previous, "the earlier declaration is here");
  return false;
}

bool Parser::tooDeep(const char *What) {
  error(Tok.loc(), Twine(What) + " nest deeper than the limit of " +
                       Twine(limits::Nesting) + " levels");
  Stopped = true;
  return false;
}

void Parser::require(SMLoc Loc, const Twine &What, unsigned Version,
                     unsigned Target) {
  if (M.Version < Version)
    error(Loc, What + " needs '.version " + Twine(Version / 10) + "." +
                   Twine(Version % 10) + "' or later");
  else if (M.Target < Target)
    error(Loc, What + " needs '.target sm_" + Twine(Target) + "' or later");
}

/// Reads the statement at \p Start again, only to find its end. That is past
/// where the error was noticed, so no text is parsed twice.
void Parser::skipStatement(const char *Start) {
  if (shouldStop())
    return;
  const char *Reached = Tok.Text.begin();
  Lex.rewind(Start);
  Lex.lex(Tok);
  bool EndsWithLine = Tok.is(Token::Invalid) ||
                      is_contained({".version", ".target", ".address_size",
                                    ".file", ".loc", ".loc_intermediate"},
                                   Tok.Text);
  bool HasBody = false;
  for (unsigned Depth = 0; !Tok.is(Token::End);) {
    if (Tok.is(Token::RBrace) && !Depth && Current)
      return;
    HasBody |= is_contained(
        {".entry", ".func", ".section", ".nv_intermediate_source_section"},
        Tok.Text);
    Depth += Tok.is(Token::LBrace);
    Depth -= Tok.is(Token::RBrace) && Depth;
    bool Ends = Tok.is(Token::Semicolon)
                    ? !(HasBody && Depth)
                    : Tok.is(Token::RBrace) && !Depth &&
                          (HasBody || Tok.Text.begin() == Start);
    advance();
    if (Tok.Text.begin() >= Reached && (Ends || (EndsWithLine && startsLine())))
      return;
  }
  Stopped = true;
}

bool Parser::declare(const Binding &B) {
  const Binding *Clash = Names.declare(B);
  if (!Clash)
    return true;
  return redeclared(B.BindingKind == Binding::Kind::Range ? Clash->Name
                                                          : B.Name,
                    B.Loc, Clash->Loc);
}

bool Parser::parseNameRange(StringRef Stem, SmallVectorImpl<StringRef> &Names) {
  SMLoc Loc = Tok.loc();
  uint64_t Count;
  if (!expectCount(Count, 0, limits::ExpandedNames, "the length of a range") ||
      !expect(Token::Greater, "'>'"))
    return false;
  // A long stem counts as several names, so that memory stays bounded too.
  ExpandedNames += Count * (1 + Stem.size() / 256);
  if (ExpandedNames > limits::ExpandedNames)
    return error(Loc, "ranges other than of registers spell more names than "
                      "the limit of " +
                          Twine(limits::ExpandedNames));
  for (uint64_t I = 0; I != Count; ++I)
    Names.push_back(StringRef((Stem + Twine(I)).str()).copy(M.Allocator));
  return true;
}

bool Parser::parseSymbol(Symbol *&S, const char *What) {
  if (!Tok.is(Token::Identifier))
    return expected(What);
  const Binding *B = Names.find(Tok.Text).Found;
  if (!B)
    return undeclared(Tok);
  if (B->BindingKind != Binding::Kind::Symbol)
    return expected(What);
  S = B->Target;
  noteMention(*S);
  advance();
  return true;
}

} // namespace ptx2spv::ptx
