//===- FromPTX.cpp - The layout of PTX modules ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parser has summarised each body, so none is read again.
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Syntax/AST.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace ptx2spv;

using Kind = LayoutSymbol::Kind;

/// The symbols that are replaced by no other, and functions' own variables.
static SetVector<const ptx::Symbol *>
withInnerSymbols(ArrayRef<const ptx::Symbol *> Symbols) {
  SetVector<const ptx::Symbol *> All(Symbols.begin(), Symbols.end());
  for (size_t Next = 0; Next != All.size(); ++Next)
    if (const auto *F = dyn_cast<ptx::Function>(All[Next]))
      for (const ptx::Symbol *Named : F->Mentions)
        All.insert(&Named->resolved());
    else
      for (const ptx::Relocation &R :
           cast<ptx::Variable>(All[Next])->Relocations)
        All.insert(&R.Target->resolved());
  return All;
}

static bool isDefinedInMemory(const ptx::Variable &V) {
  return V.Link != ptx::Linkage::Extern &&
         is_contained({ptx::Space::Global, ptx::Space::Const, ptx::Space::Tex},
                      V.StateSpace);
}

static bool isHostVariable(const ptx::Symbol &S) {
  const auto *V = dyn_cast<ptx::Variable>(&S);
  return V && isDefinedInMemory(*V) && !V->InFunction && !V->looksLikeLiteral();
}

/// Of two symbols with one name, the one with the higher claim keeps it.
static int claimOf(const LayoutSymbol &S) {
  if (S.isKernel())
    return 3;
  if (S.Source->Link != ptx::Linkage::Internal)
    return 2;
  return isHostVariable(*S.Source);
}

static void nameSymbols(LayoutBuilder &B, std::deque<LayoutSymbol> &Symbols) {
  SmallVector<LayoutSymbol *> Losers;
  for (int Claim : {3, 2, 1, 0})
    for (LayoutSymbol &S : Symbols)
      if (claimOf(S) == Claim && !B.tryName(S, S.Source->Name))
        Losers.push_back(&S);
  unsigned Suffix = 0;
  for (LayoutSymbol *S : Losers)
    while (!B.tryName(*S, (S->Source->Name + Twine(++Suffix)).str()))
      ;
}

static LayoutSymbol &add(LayoutBuilder &B, const ptx::Function &F,
                         Exports Policy) {
  bool IsExported = Policy == Exports::Yes && F.Link != ptx::Linkage::Internal;
  LayoutSymbol &S = B.add(F.IsKernel ? Kind::Kernel : Kind::Function,
                          {.IsRoot = F.HasBody && (F.IsKernel || IsExported),
                           .ParameterSizes = F.parameterSizes()});
  S.Cost = F.InstructionCount;
  return S;
}

static LayoutSymbol &add(LayoutBuilder &B, const ptx::Variable &V) {
  bool IsConst = isDefinedInMemory(V) && V.StateSpace == ptx::Space::Const;
  LayoutSymbol &S = B.add(
      Kind::Variable, {.IsRoot = isHostVariable(V),
                       .IsHostVariable = isHostVariable(V),
                       .IsConstVariable = IsConst,
                       .Size = V.Size,
                       .Alignment = isDefinedInMemory(V) ? V.Alignment : 0});
  S.Cost = V.Bytes.size() / 16 + V.Relocations.size();
  S.IsManaged = V.IsManaged;
  S.IsReadOnly = V.looksLikeLiteral();
  return S;
}

ModuleLayout::ModuleLayout(ArrayRef<const ptx::Symbol *> Linked,
                           Exports Policy) {
  SetVector<const ptx::Symbol *> All = withInnerSymbols(Linked);
  LayoutBuilder B(*this, Policy);
  for (const ptx::Symbol *Source : All) {
    const auto *F = dyn_cast<ptx::Function>(Source);
    LayoutSymbol &S =
        F ? add(B, *F, Policy) : add(B, *cast<ptx::Variable>(Source));
    S.Source = Source;
    BySource[Source] = &S;
  }
  nameSymbols(B, Symbols);

  auto Of = [&](const ptx::Symbol *Named) -> LayoutSymbol & {
    return *BySource.lookup(&Named->resolved());
  };
  auto Escape = [&](LayoutSymbol &From, const ptx::Symbol *Named) {
    if (isa<ptx::Function>(Named))
      B.takesAddress(From, Of(Named));
    else
      B.mayWrite(From, Of(Named));
  };
  for (const ptx::Symbol *Source : All) {
    LayoutSymbol &S = Of(Source);
    if (const auto *V = dyn_cast<ptx::Variable>(Source)) {
      for (const ptx::Relocation &R : V->Relocations) {
        Escape(S, R.Target);
        if (isa<ptx::Variable>(R.Target))
          S.Needs.push_back(&Of(R.Target));
      }
      continue;
    }
    const auto &F = *cast<ptx::Function>(Source);
    for (const ptx::Symbol *Named : F.Mentions)
      S.Needs.push_back(&Of(Named));
    for (const ptx::Symbol *Named : F.Escapes)
      Escape(S, Named);
    for (uint64_t ParameterSizes : F.IndirectCalls)
      B.callsIndirectly(S, ParameterSizes);
    if (F.UsesConstAddress)
      B.usesConstAddress(S);
  }
  B.finish();
}
