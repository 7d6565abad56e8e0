//===- Scopes.cpp - What each name means ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Scopes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ptx2spv::ptx {

static constexpr uint32_t None = Binding::None;
static constexpr size_t ShortName = 4;
static constexpr uint32_t PageSize = 64;

/// \p Name without its trailing digits.
static StringRef stemOf(StringRef Name) {
  while (!Name.empty() && isDigit(Name.back()))
    Name = Name.drop_back();
  return Name;
}

/// Saturates at a number that is in no range.
static uint32_t numberOf(StringRef Digits) {
  uint64_t Number = 0;
  for (char C : Digits)
    Number = std::min<uint64_t>(Number * 10 + (C - '0'), None);
  return Number;
}

inline unsigned Scopes::NameInfo::getHashValue(StringRef Name) {
  if (Name.size() > ShortName)
    return xxh3_64bits(Name);

  unsigned Hash = 0;
  for (char C : Name)
    Hash = Hash * 131 + C;
  return Hash;
}

inline bool Scopes::NameInfo::isEqual(StringRef A, StringRef B) {
  if (A.size() != B.size())
    return false;
  // The map's own keys are the empty ones.
  if (A.empty() || A.size() > ShortName)
    return DenseMapInfo<StringRef>::isEqual(A, B);
  return std::equal(A.begin(), A.end(), B.begin(), std::equal_to());
}

void Scopes::leave() {
  for (uint32_t Start = Starts.pop_back_val(); Bindings.size() > Start;
       Bindings.pop_back()) {
    const Binding &B = Bindings.back();
    if (B.BindingKind == Binding::Kind::Range) {
      Stems[B.Name].Range = B.Shadowed;
      continue;
    }
    if (B.Shadowed == None)
      Names.erase(B.Name);
    else
      Names[B.Name] = B.Shadowed;
    if (isDigit(B.Name.back()))
      Stems[stemOf(B.Name)].LastNumbered = B.PreviousNumbered;
  }
  if (Starts.empty()) {
    Members.clear();
    Pages.clear();
  }
}

bool Scopes::isInnermost(const Binding &B) const {
  return Starts.empty() || &B >= Bindings.data() + Starts.back();
}

Binding *Scopes::findClashWithRange(const Binding &Range) {
  Stem S = Stems.lookup(Range.Name);
  if (S.Range != None && isInnermost(Bindings[S.Range]))
    return &Bindings[S.Range];
  for (uint32_t I = S.LastNumbered; I != None && isInnermost(Bindings[I]);
       I = Bindings[I].PreviousNumbered)
    if (numberOf(Bindings[I].Name.drop_front(Range.Name.size())) < Range.Index)
      return &Bindings[I];
  return nullptr;
}

Binding *Scopes::declare(Binding B) {
  uint32_t Position = Bindings.size();
  if (B.BindingKind == Binding::Kind::Range) {
    if (Binding *Clash = findClashWithRange(B))
      return Clash;
    B.Shadowed = std::exchange(Stems[B.Name].Range, Position);
  } else {
    if (Binding *Clash = find(B.Name).Found; Clash && isInnermost(*Clash))
      return Clash;
    B.Shadowed =
        std::exchange(Names.try_emplace(B.Name, None).first->second, Position);
    if (isDigit(B.Name.back()))
      B.PreviousNumbered =
          std::exchange(Stems[stemOf(B.Name)].LastNumbered, Position);
  }
  B.Serial = NextSerial++;
  Bindings.push_back(B);
  return nullptr;
}

Scopes::Match Scopes::find(StringRef Name) {
  Match Result;
  if (StringRef StemName = stemOf(Name); StemName.size() != Name.size()) {
    Stem S = Stems.lookup(StemName);
    Result.Number = numberOf(Name.drop_front(StemName.size()));
    for (uint32_t I = S.Range; I != None && !Result.Found;
         I = Bindings[I].Shadowed)
      if (Result.Number < Bindings[I].Index)
        Result.Found = &Bindings[I];
    if (S.LastNumbered == None)
      return Result;
  }
  if (auto It = Names.find(Name); It != Names.end())
    if (Binding *Whole = &Bindings[It->second];
        !Result.Found || Whole > Result.Found)
      return {Whole};
  return Result;
}

uint32_t &Scopes::member(const Binding &Range, uint32_t Number) {
  auto [Page, IsNew] = Pages.try_emplace(
      Make_64(Range.Serial, Number / PageSize), Members.size());
  if (IsNew)
    Members.resize(Members.size() + PageSize, None);
  return Members[Page->second + Number % PageSize];
}

uint32_t Scopes::mention(Match M, StringRef Name, Function &F) {
  Binding &B = *M.Found;
  uint32_t &Index =
      B.BindingKind == Binding::Kind::Register ? B.Index : member(B, M.Number);
  if (Index == None) {
    Index = F.Registers.size();
    F.Registers.push_back({Name, B.ElementType, B.VectorWidth});
  }
  return Index;
}

const Binding *Scopes::findRange(StringRef Name) const {
  uint32_t Range = Stems.lookup(stemOf(Name)).Range;
  return isDigit(Name.back()) && Range != None ? &Bindings[Range] : nullptr;
}

std::vector<std::string> Scopes::namesLike(StringRef Name) const {
  StringRef Digits = Name.drop_front(stemOf(Name).size()).take_back(10);
  std::vector<std::string> Result;
  for (const Binding &B : reverse(Bindings)) {
    if (B.BindingKind != Binding::Kind::Range)
      Result.push_back(B.Name.str());
    else if (!Digits.empty() && numberOf(Digits) < B.Index)
      Result.push_back((B.Name + Digits).str());
  }
  return Result;
}

} // namespace ptx2spv::ptx
