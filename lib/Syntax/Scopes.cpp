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
static constexpr uint64_t FirstLongKey = 1ULL << 63;
static constexpr uint32_t PageSize = 64;

/// \p Name without its trailing digits.
static StringRef stemOf(StringRef Name) {
  while (!Name.empty() && isDigit(Name.back()))
    Name = Name.drop_back();
  return Name;
}

/// The names of labels and parameters differ only at their ends, and a key that
/// holds its hash is told from another without comparing them.
static CachedHashStringRef hashed(StringRef Name) {
  return CachedHashStringRef(Name, xxh3_64bits(Name));
}

/// Saturates at a number that is in no range.
static uint32_t numberOf(StringRef Digits) {
  uint64_t Number = 0;
  for (char C : Digits)
    Number = std::min<uint64_t>(Number * 10 + (C - '0'), None);
  return Number;
}

LLVM_ATTRIBUTE_NOINLINE uint64_t Scopes::keyOfLong(StringRef StemName) {
  uint64_t Unused = FirstLongKey + LongStemKeys.size();
  return LongStemKeys.try_emplace(hashed(StemName), Unused).first->second;
}

/// Nearly every look-up is of a stem such as `%rd`, which is its own key.
inline uint64_t Scopes::keyOf(StringRef StemName) {
  if (LLVM_UNLIKELY(StemName.size() >= sizeof(uint64_t)))
    return keyOfLong(StemName);
  uint64_t Key = 0;
  for (uint8_t C : StemName.bytes())
    Key = Key << 8 | C;
  return Key;
}

void Scopes::leave() {
  ++Epoch;
  for (uint32_t Start = Starts.pop_back_val(); Bindings.size() > Start;
       Bindings.pop_back()) {
    const Binding &B = Bindings.back();
    if (B.BindingKind == Binding::Kind::Range) {
      Stems[keyOf(B.Name)].Range = B.Shadowed;
      continue;
    }
    if (B.Shadowed == None)
      Names.erase(hashed(B.Name));
    else
      Names[hashed(B.Name)] = B.Shadowed;
    if (isDigit(B.Name.back()))
      Stems[keyOf(stemOf(B.Name))].LastNumbered = B.PreviousNumbered;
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
  Stem S = Stems.lookup(keyOf(Range.Name));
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
    ++Epoch;
    B.Shadowed = std::exchange(Stems[keyOf(B.Name)].Range, Position);
  } else {
    if (Binding *Other = find(B.Name).Found) {
      if (isInnermost(*Other))
        return Other;
      ++Epoch;
    }
    B.Shadowed = std::exchange(
        Names.try_emplace(hashed(B.Name), None).first->second, Position);
    if (isDigit(B.Name.back()))
      B.PreviousNumbered =
          std::exchange(Stems[keyOf(stemOf(B.Name))].LastNumbered, Position);
  }
  B.Serial = NextSerial++;
  Bindings.push_back(B);
  return nullptr;
}

Scopes::Match Scopes::find(StringRef Name) {
  StringRef StemName = stemOf(Name);
  if (StemName.size() == Name.size())
    return findWhole(Name, {});
  Stem S = Stems.lookup(keyOf(StemName));
  Match InRange = {nullptr, numberOf(Name.drop_front(StemName.size()))};
  for (uint32_t I = S.Range; I != None; I = Bindings[I].Shadowed)
    if (InRange.Number < Bindings[I].Index) {
      InRange.Found = &Bindings[I];
      break;
    }
  return S.LastNumbered == None ? InRange : findWhole(Name, InRange);
}

/// The binding of \p Name itself, unless \p InRange shadows it.
Scopes::Match Scopes::findWhole(StringRef Name, Match InRange) {
  if (auto It = Names.find(hashed(Name)); It != Names.end())
    if (Binding *Whole = &Bindings[It->second];
        !InRange.Found || Whole > InRange.Found)
      return {Whole};
  return InRange;
}

LLVM_ATTRIBUTE_NOINLINE size_t Scopes::addPage(uint64_t Key) {
  size_t Start = Pages[Key] = Members.size();
  Members.resize(Start + PageSize, None);
  return Start;
}

inline uint32_t &Scopes::member(const Binding &Range, uint32_t Number) {
  uint64_t Key = Make_64(Range.Serial, Number / PageSize);
  auto Page = Pages.find(Key);
  size_t Start = Page == Pages.end() ? addPage(Key) : Page->second;
  return Members[Start + Number % PageSize];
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

const Binding *Scopes::findRange(StringRef Name) {
  uint32_t Range = Stems.lookup(keyOf(stemOf(Name))).Range;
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
