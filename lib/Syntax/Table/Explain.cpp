//===- Explain.cpp - Why a mnemonic is not valid --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most mistakes are one word added, missing or wrong. Trying each such repair
// against the table finds which it is, and what would have been right.
//
//===----------------------------------------------------------------------===//

#include "Explain.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptx2spv::ptx {
namespace {

/// Longer than any valid mnemonic, which bounds the work on hostile text.
constexpr size_t MaxWords = 20;
constexpr size_t MaxQuoted = 200;

SMLoc locate(StringRef Text) { return SMLoc::getFromPointer(Text.data()); }

/// The candidate closest to \p Typo; empty if none is close.
StringRef nearest(StringRef Typo, ArrayRef<StringRef> Candidates) {
  StringRef Best;
  unsigned Limit = std::max<size_t>(Typo.size() / 3, 1);
  for (StringRef C : Candidates) {
    unsigned Distance = C.edit_distance_insensitive(Typo, true, Limit + 1);
    // Swapping two letters is one slip, not two.
    if (Distance == 2 &&
        std::is_permutation(C.begin(), C.end(), Typo.begin(), Typo.end()))
      Distance = 1;
    if (Distance > Limit)
      continue;
    Best = C;
    if (Distance == 0)
      break;
    Limit = Distance - 1;
  }
  return Best;
}

std::string listWords(ArrayRef<Word> List) {
  constexpr size_t MaxListed = 16;
  std::vector<std::string> Texts;
  for (Word W : List.take_front(MaxListed))
    Texts.push_back("." + W.spelling().str());
  if (List.size() > MaxListed)
    Texts.emplace_back("others");
  return listChoices(Texts);
}

Mistake explainOpcode(StringRef Name) {
  SmallVector<StringRef> Opcodes;
  for (unsigned I = 0; I != OpcodeCount; ++I)
    Opcodes.push_back(spelling(Opcode(I)));
  std::string Message =
      formatv("unknown instruction '{0}'", Name.take_front(MaxQuoted));
  if (StringRef Near = nearest(Name, Opcodes); !Near.empty())
    Message += formatv("; did you mean '{0}'?", Near);
  return {locate(Name), Message};
}

class Repairer {
public:
  Repairer(StringRef Text, Opcode Code, ArrayRef<StringRef> Parts)
      : Text(Text), Code(Code), Parts(Parts) {
    for (const Form &F : formsOf(Code))
      for (const Slot &S : F.Slots)
        for (Word W : S.Choices)
          if (!is_contained(Vocabulary, W))
            Vocabulary.push_back(W);
    for (StringRef Part : Parts)
      Written.push_back(Word::parse(Part));
  }

  Mistake explain() const {
    for (auto [I, W] : enumerate(Written))
      if (!W || !is_contained(Vocabulary, *W))
        return explainForeign(I);

    if (Words Missing = insertions(); !Missing.empty())
      return {locate(Text),
              formatv("'{0}' needs {1}", Text, listWords(Missing))};

    for (size_t I : reverse(seq(Written.size())))
      if (std::optional<Operation> Op = match(I, 1, std::nullopt))
        return {locateWord(I),
                formatv("'.{0}' cannot be used in '{1}'; '{2}' is valid",
                        Parts[I], Text, Op->str())};

    for (size_t I : reverse(seq(Written.size())))
      if (Words Right = replacements(I); !Right.empty())
        return {locateWord(I), formatv("'{0}' has '.{1}' where it needs {2}",
                                       Text, Parts[I], listWords(Right))};

    return {locate(Text),
            formatv("'{0}' is not a form of '{1}'; the closest is '{2}'", Text,
                    spelling(Code), closest().str())};
  }

private:
  SMLoc locateWord(size_t I) const {
    return SMLoc::getFromPointer(Parts[I].data() - 1);
  }

  /// Matches the mnemonic with \p Count words at \p At replaced by \p New.
  std::optional<Operation> match(size_t At, size_t Count,
                                 std::optional<Word> New) const {
    SmallVector<std::optional<Word>> Edited = Written;
    Edited.erase(Edited.begin() + At, Edited.begin() + At + Count);
    if (New)
      Edited.insert(Edited.begin() + At, New);
    Mnemonic M{Code};
    for (std::optional<Word> W : Edited) {
      if (!W)
        return std::nullopt;
      M.Written.push_back(*W);
    }
    return M.match();
  }

  Words insertions() const {
    Words Found;
    copy_if(Vocabulary, std::back_inserter(Found), [&](Word W) {
      size_t Places = W.wordClass() == Word::Unordered ? 1 : Written.size() + 1;
      return any_of(seq(Places), [&](size_t I) { return match(I, 0, W); });
    });
    return Found;
  }

  /// The words that can stand for the I-th, and are of its kind.
  Words replacements(size_t I) const {
    Words Found;
    copy_if(Vocabulary, std::back_inserter(Found), [&](Word W) {
      return (!Written[I] || Written[I]->wordClass() == W.wordClass()) &&
             match(I, 1, W);
    });
    return Found;
  }

  /// Explains a word that no form of the opcode has.
  Mistake explainForeign(size_t I) const {
    Words Right = replacements(I);
    if (Written[I]) {
      std::string Message =
          formatv("'{0}' does not take '.{1}'", spelling(Code), Parts[I]);
      if (!Right.empty())
        Message += "; expected " + listWords(Right);
      return {locateWord(I), Message};
    }
    std::string Message =
        formatv("unknown modifier '.{0}' in '{1}'",
                Parts[I].take_front(MaxQuoted), Text.take_front(MaxQuoted));
    for (ArrayRef<Word> Candidates : {ArrayRef(Right), ArrayRef(Vocabulary)}) {
      StringRef Near = nearest(
          Parts[I],
          to_vector(map_range(Candidates, std::mem_fn(&Word::spelling))));
      if (!Near.empty())
        return {locateWord(I),
                formatv("{0}; did you mean '.{1}'?", Message, Near)};
    }
    if (!Right.empty())
      Message += "; expected " + listWords(Right);
    return {locateWord(I), Message};
  }

  /// The operation that shares the most words with the mnemonic, and then adds
  /// the fewest. Each slot keeps a written word if it can.
  Operation closest() const {
    std::optional<Operation> Best;
    int BestScore = 0;
    for (Form Narrowed : formsOf(Code)) {
      for (Slot &S : Narrowed.Slots) {
        auto IsUnwritten = [&](Word W) { return !is_contained(Written, W); };
        if (S.IsOptional || !all_of(S.Choices, IsUnwritten))
          erase_if(S.Choices, IsUnwritten);
      }
      forEachOperation(Narrowed, [&](const Operation &Op) {
        Words List = wordsOf(Op);
        int Score = 0;
        for (Word W : List)
          Score += is_contained(Written, W) ? 4 : -1;
        if (!Best || Score > BestScore) {
          Best = Mnemonic{Code, List}.match();
          BestScore = Score;
        }
      });
    }
    if (!Best)
      forEachOperation(formsOf(Code).front(),
                       [&](const Operation &Op) { Best = Best.value_or(Op); });
    return *Best;
  }

  StringRef Text;
  Opcode Code;
  ArrayRef<StringRef> Parts;
  /// Empty where a part is no word of PTX.
  SmallVector<std::optional<Word>> Written;
  Words Vocabulary;
};

} // namespace

std::string listChoices(ArrayRef<std::string> Choices) {
  if (Choices.size() < 2)
    return join(Choices, "");
  return join(Choices.drop_back(), ", ") + " or " + Choices.back();
}

std::string versionText(unsigned Version) {
  return formatv("{0}.{1}", Version / 10, Version % 10);
}

Mistake explainMismatch(StringRef Text) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, '.', MaxWords + 1);
  std::optional<Opcode> Code = parseOpcode(Parts.front());
  if (!Code)
    return explainOpcode(Parts.front());
  if (Parts.size() > MaxWords + 1)
    return {locate(Text),
            formatv("'{0}' has too many modifiers", Parts.front())};
  return Repairer(Text, *Code, ArrayRef(Parts).drop_front()).explain();
}

Mistake explainUnavailable(StringRef Text, const Operation &Op, Platform P) {
  if (unsigned Removed = Op.form().RemovedIn; P.Version >= Removed)
    return {
        locate(Text),
        formatv("'{0}' was removed in .version {1}, and this module has {2}",
                Text, versionText(Removed), versionText(P.Version))};
  unsigned Version = 0;
  const Requirement *Unmet = nullptr;
  Architecture Oldest = oldestPlatform(Op).Target;
  for (const Requirement *R : requirementsOf(Op)) {
    Version = std::max(Version, R->Version);
    if (!R->acceptsTarget(P.Target) &&
        (!Unmet || R->Targets.front().Level > Unmet->Targets.front().Level ||
         is_contained(R->Targets, Oldest)))
      Unmet = R;
  }
  if (P.Version < Version)
    return {
        locate(Text),
        formatv("'{0}' needs .version {1} or later, but this module has {2}",
                Text, versionText(Version), versionText(P.Version))};
  if (Unmet) {
    std::vector<std::string> Targets;
    for (Architecture A : Unmet->Targets)
      Targets.push_back(A.str() + (A.Suffix ? "" : " or later"));
    return {locate(Text),
            formatv("'{0}' needs .target {1}, but this module has {2}", Text,
                    listChoices(Targets), P.Target.str())};
  }
  auto [Modifier, Since] = *Op.form().Later;
  return {locate(Text),
          formatv("'{0}' needs .{1} from .version {2} on, for {3} or later",
                  Text, spelling(Modifier), versionText(Since.Version),
                  Since.Target.str())};
}

} // namespace ptx2spv::ptx
