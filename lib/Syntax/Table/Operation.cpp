//===- Operation.cpp - An opcode with its modifiers -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Form.h"

using namespace llvm;

namespace ptx2spv::ptx {

static_assert(std::is_trivially_copyable_v<Operation>);

std::optional<Operation> Operation::parse(StringRef Text, unsigned Variant) {
  std::optional<Mnemonic> M = Mnemonic::parse(Text);
  if (!M || Variant == 0)
    return M ? M->match() : std::nullopt;
  SmallVector<Operation, 2> All = M->variants();
  return Variant < All.size() ? std::optional(All[Variant]) : std::nullopt;
}

unsigned Operation::variant() const {
  return Present +
         count_if(Mnemonic::of(*this).variants(),
                  [&](const Operation &Other) { return Other.Entry < Entry; });
}

bool Operation::isPure() const { return Entry->IsPure; }

Space Operation::space(unsigned Index) const {
  for (Mod M : modifiers())
    if (std::optional<Space> S = spaceOf(M); S && Index-- == 0)
      return *S;
  return Space::Generic;
}

unsigned Operation::vectorWidth() const {
  return has(Mod::V2) ? 2 : has(Mod::V4) ? 4 : has(Mod::V8) ? 8 : 1;
}

StringRef Operation::missingFeature() const {
  for (const Refusal &R : Entry->Refusals)
    if (R.When.holds(setOf(wordsOf(*this))))
      return R.Feature;
  return {};
}

Support Operation::support() const {
  if (!missingFeature().empty())
    return Support::Refused;
  return Entry->IsHint ? Support::Hint : Support::Translated;
}

std::string Operation::str() const {
  std::string Text = spelling(Code).str();
  auto Append = [&](Word W) { (Text += '.') += W.spelling(); };
  // Some modifiers follow the types, as in `mma...s32.xor.popc`.
  ArrayRef<Mod> Mods = modifiers();
  ArrayRef<Type> Types = types();
  for (const Slot &S : Entry->Slots) {
    if (!Mods.empty() && is_contained(S.Choices, Word(Mods.front()))) {
      Append(Mods.front());
      Mods = Mods.drop_front();
    } else if (!Types.empty() && is_contained(S.Choices, Word(Types.front()))) {
      Append(Types.front());
      Types = Types.drop_front();
    }
  }
  return Text;
}

} // namespace ptx2spv::ptx
