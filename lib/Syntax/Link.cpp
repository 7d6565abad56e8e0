//===- Link.cpp - Resolving symbols among modules -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Of all the symbols that share a name, the strongest stands for the others: a
// plain definition, else the initialised or largest `.common` one, else the
// first `.weak` one, else the first declaration.
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace ptx2spv::ptx {

namespace {
enum class Strength { Declared, Weak, Common, Defined };
} // namespace

static Strength strengthOf(const Symbol &S) {
  const auto *F = dyn_cast<Function>(&S);
  if (F ? !F->HasBody && !F->IsAlias : S.Link == Linkage::Extern)
    return Strength::Declared;
  if (S.Link == Linkage::Weak)
    return Strength::Weak;
  return S.Link == Linkage::Common ? Strength::Common : Strength::Defined;
}

static bool isWeaker(const Symbol *A, const Symbol *B) {
  if (strengthOf(*A) != Strength::Common || strengthOf(*B) != Strength::Common)
    return strengthOf(*A) < strengthOf(*B);
  const auto &V = *cast<Variable>(A), &W = *cast<Variable>(B);
  return std::tie(V.HasInitializer, V.Size) <
         std::tie(W.HasInitializer, W.Size);
}

static bool takesPart(const Symbol &S) {
  const auto *F = dyn_cast<Function>(&S);
  if (S.ResolvesTo && !(F && F->IsAlias))
    return false;
  // A kernel keeps its name in the output, whatever its linkage.
  return S.Link != Linkage::Internal || (F && F->IsKernel);
}

/// Why \p Chosen cannot stand for \p S; null if it can.
static const char *findConflict(const Symbol &S, const Symbol &Chosen) {
  if (strengthOf(S) == Strength::Defined)
    return "is defined twice";
  if (S.SymbolKind != Chosen.SymbolKind)
    return "is both a function and a variable";
  if (const auto *F = dyn_cast<Function>(&S))
    return haveSameSignature(*F, cast<Function>(Chosen))
               ? nullptr
               : "has different parameters in two files";

  const auto &V = cast<Variable>(S), &W = cast<Variable>(Chosen);
  if (V.StateSpace != W.StateSpace)
    return "is in different state spaces in two files";
  if (S.Link == Linkage::Common && Chosen.Link == Linkage::Common &&
      V.HasInitializer)
    return "is '.common', and has an initial value in two files";
  if (V.Size > W.Size && strengthOf(Chosen) != Strength::Declared)
    return "is larger here than where it is defined";
  return nullptr;
}

/// Arrays that all start where the launch's shared memory does.
static bool isDynamicShared(const Symbol &S) {
  const auto *V = dyn_cast<Variable>(&S);
  return V && V->StateSpace == Space::Shared && S.Link == Linkage::Extern;
}

bool link(ArrayRef<Module *> Modules, DiagnosticEngine &Diags) {
  MapVector<StringRef, SmallVector<Symbol *, 1>> ByName;
  for (Module *M : Modules)
    for (Symbol *S : M->Symbols)
      if (takesPart(*S))
        ByName[S->Name].push_back(S);

  bool Linked = true;
  for (const auto &[Name, Symbols] : ByName) {
    Symbol *Chosen = *max_element(Symbols, isWeaker);
    for (Symbol *S : Symbols) {
      if (S == Chosen || isDynamicShared(*Chosen))
        continue;
      if (const char *Conflict = findConflict(*S, *Chosen)) {
        Diags.error(S->Loc, "'" + Name + "' " + Conflict);
        Diags.report(Severity::Note, Chosen->Loc, "the other one is here");
        Linked = false;
        continue;
      }
      S->ResolvesTo = Chosen;
      if (auto *V = dyn_cast<Variable>(Chosen))
        V->Alignment = std::max(V->Alignment, cast<Variable>(S)->Alignment);
    }
  }
  return Linked;
}

} // namespace ptx2spv::ptx
