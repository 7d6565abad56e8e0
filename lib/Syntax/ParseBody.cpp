//===- ParseBody.cpp - Blocks, statements and labels ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A label is visible throughout its block, before its definition too. So a
// mention of one waits until its block closes; if the block did not define the
// label, it waits for the next one out.
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "ptx2spv/Support/Limits.h"

using namespace llvm;

namespace ptx2spv::ptx {

bool Parser::parseBody(Function &F) {
  Current = &F;
  Names.enter();
  for (Variable *V : concat<Variable *const>(F.Results, F.Parameters)) {
    if (V->Name == "_") {
      error(V->Loc, "a parameter needs a name where the function is defined");
      continue;
    }
    Binding B{Binding::Kind::Symbol, V->ElementType, V->VectorWidth};
    B.Name = V->Name;
    B.Loc = V->Loc;
    B.Target = V;
    if (V->StateSpace == Space::Reg) {
      B.BindingKind = Binding::Kind::Register;
      B.Index = F.Registers.size();
      // Threads that read a body again share its parameters.
      if (F.DroppedBody.empty())
        V->RegisterIndex = B.Index;
      F.Registers.push_back({V->Name, V->ElementType, V->VectorWidth});
    }
    declare(B);
  }
  bool Parsed = parseBlock();
  Names.leave();

  for (auto [Use, Name] : LabelUses) {
    if (shouldStop() || !ReportedNames.insert(Name).second)
      continue;
    std::vector<std::string> Labels;
    for (const Label &L : F.Labels)
      Labels.push_back(L.Name.str());
    undeclared(Name, Use->Loc, "a label of this block or of one around it",
               Labels);
  }
  LabelUses.clear();
  Current = nullptr;
  return Parsed;
}

/// The block's scope is already open.
bool Parser::parseBlock() {
  SMLoc Open = Tok.loc();
  size_t FirstUse = LabelUses.size();
  advance();
  keepText(Open);
  while (!Tok.is(Token::RBrace)) {
    if (shouldStop())
      return false;
    if (Tok.is(Token::End)) {
      Diags.error(SMLoc::getFromPointer(PreviousEnd),
                  "expected '}', but the file ends here");
      note(Open, "this '{' is not closed");
      Stopped = true;
      return false;
    }
    const char *Start = Tok.Text.begin();
    if (!parseStatement())
      skipStatement(Start);
  }
  SMLoc Close = Tok.loc();
  advance();
  keepText(Close);
  resolveLabels(FirstUse);
  return true;
}

void Parser::resolveLabels(size_t FirstUse) {
  auto Resolve = [&](const LabelUse &U) {
    const Binding *B = Names.find(U.Name).Found;
    if (!B || !Names.isInnermost(*B))
      return false;
    if (B->BindingKind == Binding::Kind::Label &&
        Current->Labels[B->Index].LabelKind == Label::Kind::Code)
      U.Use->Index = B->Index;
    else
      error(U.Use->Loc, "'" + U.Name + "' is not the label of an instruction");
    return true;
  };
  LabelUses.erase(
      std::remove_if(LabelUses.begin() + FirstUse, LabelUses.end(), Resolve),
      LabelUses.end());
}

bool Parser::parseStatement() {
  if (Tok.is(Token::Identifier))
    return !Tok.touches('.') && Lex.peek() == ':' ? parseLabel()
                                                  : parseInstruction();
  if (Tok.is(Token::At))
    return parseInstruction();
  if (Tok.is(Token::LBrace)) {
    if (Names.depth() == limits::Nesting)
      return tooDeep("blocks");
    Names.enter();
    bool Parsed = parseBlock();
    Names.leave();
    return Parsed;
  }
  // Inline assembly often leaves one too many.
  if (accept(Token::Semicolon))
    return true;

  SMLoc Start = Tok.loc();
  bool Parsed;
  if (startsDebugDirective())
    Parsed = parseDebugDirective();
  else if (accept(".pragma"))
    Parsed = parsePragma();
  else
    return parseDeclaration();
  if (Parsed)
    keepText(Start);
  return Parsed;
}

bool Parser::parseLabel() {
  Label L;
  L.Name = Tok.Text;
  L.Loc = Tok.loc();
  L.Position = Current->Instructions.size();
  advance();
  advance();

  SMLoc Loc = Tok.loc();
  if (accept(".branchtargets")) {
    require(Loc, "'.branchtargets'", 21, 20);
    if (!parseBranchTargets(L))
      return false;
  } else if (accept(".calltargets")) {
    require(Loc, "'.calltargets'", 21, 20);
    if (!parseCallTargets(L))
      return false;
  } else if (accept(".callprototype")) {
    require(Loc, "'.callprototype'", 21, 20);
    auto *Prototype = new (M.FunctionAllocator.Allocate()) Function;
    L.LabelKind = Label::Kind::CallPrototype;
    L.Prototype = Prototype;
    if (!parseSignature(*Prototype, /*IsPrototype=*/true) || !expectSemicolon())
      return false;
  }

  Binding B{Binding::Kind::Label};
  B.Index = Current->Labels.size();
  B.Name = L.Name;
  B.Loc = L.Loc;
  declare(B);
  Current->Directives.push_back({Directive::Kind::Label, L.Position, B.Index});
  Current->Labels.push_back(L);
  return true;
}

bool Parser::parseBranchTargets(Label &L) {
  SmallVector<Operand> Targets;
  SmallVector<StringRef> TargetNames;
  do {
    Operand Target;
    Target.OperandKind = Operand::Kind::Label;
    Target.Loc = Tok.loc();
    StringRef Name;
    if (!expectName(Name, "a label"))
      return false;
    if (!accept(Token::Less))
      TargetNames.push_back(Name);
    else if (!parseNameRange(Name, TargetNames))
      return false;
    Targets.resize(TargetNames.size(), Target);
  } while (accept(Token::Comma));
  if (Targets.empty())
    return error(L.Loc, "'.branchtargets' needs at least one label");

  MutableArrayRef<Operand> Kept = keep<Operand>(Targets);
  for (auto [Target, Name] : zip(Kept, TargetNames))
    LabelUses.push_back({&Target, Name});
  L.LabelKind = Label::Kind::BranchTargets;
  L.Targets = Kept;
  return expectSemicolon();
}

bool Parser::parseCallTargets(Label &L) {
  SmallVector<Operand> Targets;
  do {
    Operand &Target = Targets.emplace_back();
    Target.OperandKind = Operand::Kind::Symbol;
    Target.Loc = Tok.loc();
    Symbol *S;
    if (!parseSymbol(S, "a function"))
      return false;
    Target.Target = S;
    const auto *F = dyn_cast<Function>(S);
    if (!F || F->IsKernel)
      return error(Target.Loc, "'.calltargets' takes device functions, and '" +
                                   S->Name + "' is not one");
    const auto &First = *cast<Function>(Targets.front().Target);
    if (!haveSameSignature(First, *F))
      return error(Target.Loc, "'" + F->Name + "' and '" + First.Name +
                                   "' have different parameters");
  } while (accept(Token::Comma));
  L.LabelKind = Label::Kind::CallTargets;
  L.Targets = keep<Operand>(Targets);
  return expectSemicolon();
}

} // namespace ptx2spv::ptx
