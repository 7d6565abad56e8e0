//===- Form.cpp - Matching mnemonics against forms ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Form.h"

using namespace llvm;

namespace ptx2spv::ptx {

bool Condition::holds(const WordSet &Present) const {
  auto Meets = [&](const WordSet &Set) { return (Present & Set).any(); };
  return all_of(With, Meets) && !Meets(Without);
}

std::optional<Operation> Form::choose(ArrayRef<Word> Chosen) const {
  if (!Forbidden.empty()) {
    WordSet Present = setOf(Chosen);
    if (any_of(Forbidden, [&](const Condition &C) { return C.holds(Present); }))
      return std::nullopt;
  }
  Operation Op;
  assert(Chosen.size() <=
             Op.ModList.size() + count_if(Chosen, std::mem_fn(&Word::isType)) &&
         "too many modifiers");
  Op.Entry = this;
  Op.Code = Code;
  for (Word W : Chosen) {
    if (W.isType())
      Op.TypeList[Op.TypeCount++] = W.type();
    else
      Op.ModList[Op.ModCount++] = W.modifier();
  }
  return Op;
}

std::optional<Operation> Form::match(ArrayRef<Word> Written) const {
  // Types come last and tell most forms apart.
  for (Word W : reverse(Written))
    if (!Vocabulary[W.index()])
      return std::nullopt;

  SmallVector<std::optional<Word>, 16> Filled(Slots.size());
  std::array<unsigned, Word::ClassCount> FirstAllowed = {};
  for (Word W : Written) {
    Word::Class Class = W.wordClass();
    unsigned I = FirstAllowed[Class];
    while (I != Slots.size() &&
           (Filled[I] || !is_contained(Slots[I].Choices, W)))
      ++I;
    if (I == Slots.size())
      return std::nullopt;
    Filled[I] = W;
    if (Class != Word::Unordered)
      FirstAllowed[Class] = I + 1;
  }

  Words Chosen;
  for (auto [S, W] : zip(Slots, Filled)) {
    if (W)
      Chosen.push_back(*W);
    else if (!S.IsOptional)
      return std::nullopt;
  }
  return choose(Chosen);
}

/// ptxas lets these be written twice, and the manual's examples do it.
static bool mayRepeat(Word W) {
  return is_contained<Word>({Mod::Sat, Mod::Satfinite, Mod::Cc, Mod::Uni,
                             Mod::Sync, Mod::Approx, Mod::Relu, Mod::NaN,
                             Mod::Shiftamt},
                            W);
}

std::optional<Mnemonic> Mnemonic::parse(StringRef Text) {
  if (Text.ends_with("."))
    return std::nullopt;
  auto [First, Rest] = Text.split('.');
  std::optional<Opcode> Code = parseOpcode(First);
  if (!Code)
    return std::nullopt;
  Mnemonic Result{*Code};
  while (!Rest.empty()) {
    std::tie(First, Rest) = Rest.split('.');
    std::optional<Word> W = Word::parse(First);
    if (!W)
      return std::nullopt;
    if (!mayRepeat(*W) || !is_contained(Result.Written, *W))
      Result.Written.push_back(*W);
  }
  return Result;
}

std::optional<Operation> Mnemonic::match() const {
  for (const Form &F : formsOf(Code))
    if (std::optional<Operation> Op = F.match(Written))
      return Op;
  return std::nullopt;
}

Mnemonic Mnemonic::of(const Operation &Op) {
  return {Op.opcode(), wordsOf(Op)};
}

SmallVector<Operation, 2> Mnemonic::variants() const {
  SmallVector<Operation, 2> Found;
  for (const Form &F : formsOf(Code))
    if (std::optional<Operation> Op = F.match(Written))
      Found.append(Op->withEachOperandList());
  return Found;
}

static void chooseRest(const Form &F, unsigned Next, Words &Chosen,
                       function_ref<void(const Operation &)> Visit) {
  if (Next == F.Slots.size()) {
    if (std::optional<Operation> Op = F.choose(Chosen))
      Visit(*Op);
    return;
  }
  if (F.Slots[Next].IsOptional)
    chooseRest(F, Next + 1, Chosen, Visit);
  for (Word W : F.Slots[Next].Choices) {
    Chosen.push_back(W);
    chooseRest(F, Next + 1, Chosen, Visit);
    Chosen.pop_back();
  }
}

void forEachOperation(const Form &F,
                      function_ref<void(const Operation &)> Visit) {
  Words Chosen;
  chooseRest(F, 0, Chosen, Visit);
}

} // namespace ptx2spv::ptx
