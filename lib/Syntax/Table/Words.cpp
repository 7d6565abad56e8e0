//===- Words.cpp - Types, opcodes and modifiers ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Words.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace ptx2spv::ptx {
namespace {

constexpr StringLiteral Opcodes[] = {
#define PTX_OPCODE(Name, Spelling) Spelling,
#include "ptx2spv/Syntax/Opcodes.def"
};

constexpr StringLiteral Modifiers[] = {
#define PTX_MODIFIER(Name, Spelling) Spelling,
#include "ptx2spv/Syntax/Modifiers.def"
};

constexpr StringLiteral Spaces[] = {"generic", "reg",   "const",  "global",
                                    "local",   "param", "shared", "tex"};

} // namespace

StringRef spelling(Type T) { return TypeTable[unsigned(T)].Spelling; }
StringRef spelling(Space S) { return Spaces[unsigned(S)]; }
StringRef spelling(Opcode O) { return Opcodes[unsigned(O)]; }
StringRef spelling(Mod M) { return Modifiers[unsigned(M)]; }

std::optional<Type> parseType(StringRef Spelling) {
  std::optional<Word> W = Word::parse(Spelling);
  if (W && W->isType())
    return W->type();
  return std::nullopt;
}

std::optional<Opcode> parseOpcode(StringRef Spelling) {
  const StringLiteral *Found = lower_bound(Opcodes, Spelling);
  if (Found == std::end(Opcodes) || *Found != Spelling)
    return std::nullopt;
  return Opcode(Found - Opcodes);
}

std::optional<Space> spaceOf(Mod M) {
  switch (M) {
  case Mod::Const:
    return Space::Const;
  case Mod::Global:
    return Space::Global;
  case Mod::Local:
    return Space::Local;
  case Mod::Param:
  case Mod::ParamEntry:
  case Mod::ParamFunc:
    return Space::Param;
  case Mod::Shared:
  case Mod::SharedCta:
  case Mod::SharedCluster:
    return Space::Shared;
  default:
    return std::nullopt;
  }
}

Type bitType(unsigned Bits) {
  for (Type T : {Type::B8, Type::B16, Type::B32, Type::B64, Type::B128})
    if (bitsOf(T) == Bits)
      return T;
  return Type::None;
}

std::optional<Word> Word::parse(StringRef Spelling) {
  static const StringMap<Word> BySpelling = [] {
    StringMap<Word> Map(Count);
    for (unsigned I = 0; I != Count; ++I)
      if (Word(I) != Type::None)
        Map.try_emplace(Word(I).spelling(), I);
    return Map;
  }();
  auto Found = BySpelling.find(Spelling);
  if (Found == BySpelling.end())
    return std::nullopt;
  return Found->second;
}

Word::Class Word::wordClass() const {
  if (isType())
    return Types;
  switch (modifier()) {
  case Mod::Row:
  case Mod::Col:
    return Layouts;
  case Mod::L2EvictNormal:
  case Mod::L2EvictUnchanged:
  case Mod::L2EvictFirst:
  case Mod::L2EvictLast:
    return Evictions;
  default:
    return spaceOf(modifier()) ? Spaces : Unordered;
  }
}

StringRef Word::spelling() const {
  return isType() ? ptx::spelling(type()) : ptx::spelling(modifier());
}

Words wordsOf(const Operation &Op) {
  Words List(Op.modifiers());
  append_range(List, Op.types());
  return List;
}

WordSet setOf(ArrayRef<Word> List) {
  WordSet Set;
  for (Word W : List)
    Set.set(W.index());
  return Set;
}

} // namespace ptx2spv::ptx
