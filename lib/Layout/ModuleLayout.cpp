//===- ModuleLayout.cpp - What the kernels of a module share --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace ptx2spv;

using Kind = LayoutSymbol::Kind;

/// C++ tells a virtual member pointer from an address by its low bit, and
/// programs may keep flags in more of them.
static constexpr uint64_t AddressStep = 16;

LayoutSymbol &LayoutBuilder::add(Kind SymbolKind, Facts Known) {
  LayoutSymbol &S = Layout.Symbols.emplace_back();
  S.SymbolKind = SymbolKind;
  S.Position = Added.size();
  S.IsRoot = Known.IsRoot;
  Added.emplace_back(&S, Known);
  return S;
}

bool LayoutBuilder::tryName(LayoutSymbol &S, StringRef Name) {
  auto [Entry, IsNew] = Layout.ByName.try_emplace(Name, &S);
  if (IsNew)
    S.Name = Entry->first();
  return IsNew;
}

LayoutSymbol &LayoutBuilder::group(LayoutSymbol *&Group) {
  if (!Group)
    Group = &Layout.Symbols.emplace_back();
  return *Group;
}

void LayoutBuilder::takesAddress(LayoutSymbol &User,
                                 const LayoutSymbol &Function) {
  TakenBy[&User].push_back(&Function);
  // A table needs only the numbers, and should translate whatever they stand
  // for.
  if (User.SymbolKind != Kind::Variable || Policy == Exports::Yes)
    User.Needs.push_back(&Function);
}

void LayoutBuilder::mayWrite(const LayoutSymbol &User, LayoutSymbol &Literal) {
  if (Literal.IsReadOnly)
    Writes.emplace_back(&User, &Literal);
}

void LayoutBuilder::callsIndirectly(LayoutSymbol &User,
                                    uint64_t ParameterSizes) {
  User.Needs.push_back(&group(Targets[ParameterSizes]));
}

void LayoutBuilder::callsIndirectly(LayoutSymbol &User) {
  User.Needs.push_back(&group(AllTargets));
}

void LayoutBuilder::usesConstAddress(LayoutSymbol &User) {
  User.Needs.push_back(&group(AllConstants));
}

void LayoutBuilder::place(LayoutSymbol &Variable, const Facts &Known) {
  // Programs read arrays in vectors without asking for the alignment, and an
  // atomic works on the whole word around its bytes.
  uint64_t Alignment =
      std::max<uint64_t>(Known.Alignment, Known.Size >= 16 ? 16 : 4);
  Variable.Offset = alignTo(Layout.ContextEnd, Alignment);
  Layout.ContextEnd =
      alignTo(*Variable.Offset + std::max<uint64_t>(Known.Size, 1), 4);
  Layout.ContextAlignment = std::max(Layout.ContextAlignment, Alignment);
  if (Known.IsConstVariable)
    Layout.ConstantBytes =
        alignTo(Layout.ConstantBytes, Known.Alignment) + Known.Size;
}

void LayoutBuilder::finish() {
  for (bool WantsKernels : {true, false})
    for (auto &[S, Known] : Added)
      if (Known.IsRoot && S->isKernel() == WantsKernels)
        Layout.Roots.push_back(S);

  SetVector<const LayoutSymbol *> Live(Layout.Roots.begin(),
                                       Layout.Roots.end());
  DenseSet<const LayoutSymbol *> Taken;
  for (size_t Next = 0; Next != Live.size(); ++Next) {
    const LayoutSymbol *S = Live[Next];
    Live.insert(S->Needs.begin(), S->Needs.end());
    for (const LayoutSymbol *Function : TakenBy.lookup(S)) {
      Live.insert(Function);
      Taken.insert(Function);
    }
  }

  for (auto [User, Literal] : Writes)
    if (Live.contains(User))
      Literal->IsReadOnly = false;

  SmallVector<LayoutSymbol *> Numbered;
  for (auto &[S, Known] : Added) {
    if (!Live.contains(S))
      continue;
    if (Known.Alignment)
      place(*S, Known);
    Layout.UsesHeap |= S->Name == "malloc" || S->Name == "free";
    if (Known.IsHostVariable)
      S->Index = Layout.StatusIndex++;
    if (Known.IsConstVariable)
      group(AllConstants).Needs.push_back(S);
    if (!Taken.contains(S))
      continue;
    Numbered.push_back(S);
    if (!S->isKernel()) {
      group(Targets[Known.ParameterSizes]).Needs.push_back(S);
      group(AllTargets).Needs.push_back(S);
    }
  }
  // By name, so that PTX and the IR that is imported from it agree.
  stable_sort(Numbered, [](const LayoutSymbol *A, const LayoutSymbol *B) {
    return A->Name < B->Name;
  });
  for (auto [Number, S] : enumerate(Numbered))
    S->Address = (Number + 1) * AddressStep;
}

std::vector<const LayoutSymbol *>
ModuleLayout::rootsNamed(ArrayRef<std::string> Names) const {
  std::vector<const LayoutSymbol *> Chosen;
  for (const std::string &Name : Names)
    if (const LayoutSymbol *S = find(Name); S && S->IsRoot)
      Chosen.push_back(S);
  std::ranges::sort(Chosen, {}, [](const LayoutSymbol *S) {
    return std::pair(!S->isKernel(), S->Position);
  });
  Chosen.erase(llvm::unique(Chosen), Chosen.end());
  return Chosen;
}
