//===- Declarations.cpp - Symbols that are declared twice -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"

using namespace llvm;

namespace ptx2spv::ptx {

/// Done last, since the aliasee's body may follow the `.alias`.
void Parser::resolveAliases() {
  for (auto [Declaration, Aliasee, Loc] : Aliases) {
    const auto &Body = cast<Function>(Aliasee->resolved());
    if (Declaration->HasBody || Declaration->ResolvesTo)
      error(Loc, "'" + Declaration->Name +
                     "' is already defined, so it cannot be an alias");
    else if (!Body.HasBody || Body.Link == Linkage::Weak)
      error(Loc, "'" + Aliasee->Name +
                     "' must be defined in this file, and not be '.weak', to "
                     "have an alias");
    else if (!haveSameSignature(*Declaration, Body))
      error(Loc, "'" + Declaration->Name + "' and '" + Aliasee->Name +
                     "' have different parameters");
    else {
      Declaration->ResolvesTo = &Body;
      Declaration->IsAlias = true;
    }
  }
}

static bool areCompatible(const Symbol &A, const Symbol &B) {
  if (A.SymbolKind != B.SymbolKind)
    return false;
  if (const auto *F = dyn_cast<Function>(&A))
    return haveSameSignature(*F, cast<Function>(B));
  const auto &V = cast<Variable>(A), &W = cast<Variable>(B);
  return V.StateSpace == W.StateSpace &&
         (V.Size == W.Size || !V.Size || !W.Size) &&
         (V.Size || W.Size || V.Alignment == W.Alignment);
}

/// Makes \p S visible. A name may be declared many times, and defined once:
/// it is bound to its definition, or until then to its first declaration.
bool Parser::declareGlobal(Symbol &S, bool IsDefinition) {
  M.Symbols.push_back(&S);
  S.InBlock = Current;
  if (Current)
    keepDeclaration(S);

  Binding B{Binding::Kind::Symbol};
  B.Name = S.Name;
  B.Loc = S.Loc;
  B.Target = &S;
  Binding *Clash = Names.declare(B);
  if (!Clash)
    return true;
  if (Clash->BindingKind != Binding::Kind::Symbol ||
      Clash->Target->InBlock != S.InBlock)
    return redeclared(S.Name, S.Loc, Clash->Loc);
  if (!mergeDeclarations(*Clash->Target, S, IsDefinition))
    return false;
  if (IsDefinition)
    Clash->Target = &S;
  return true;
}

bool Parser::mergeDeclarations(Symbol &Other, Symbol &S, bool IsDefinition) {
  const auto *OtherFunction = dyn_cast<Function>(&Other);
  bool IsDefined =
      OtherFunction ? OtherFunction->HasBody : Other.Link != Linkage::Extern;
  if (IsDefined && IsDefinition)
    return redeclared(S.Name, S.Loc, Other.Loc);
  if (!areCompatible(Other, S)) {
    error(S.Loc, "'" + S.Name + "' does not match its other declaration");
    note(Other.Loc, "the other declaration is here");
    return false;
  }

  if (!IsDefinition) {
    S.ResolvesTo = &Other;
    return true;
  }
  if (S.Link == Linkage::Internal && Other.Link != Linkage::Extern)
    S.Link = Other.Link;
  Other.ResolvesTo = &S;
  return true;
}

void Parser::resolveBlockDeclarations() {
  for (Symbol *S : M.Symbols)
    if (S->InBlock)
      if (const Binding *Outer = Names.find(S->Name).Found)
        mergeDeclarations(*Outer->Target, *S, /*IsDefinition=*/false);
}

} // namespace ptx2spv::ptx
