//===- Words.h - The words of a mnemonic ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_TABLE_WORDS_H
#define PTX2SPV_LIB_SYNTAX_TABLE_WORDS_H

#include "ptx2spv/Syntax/Operation.h"
#include <bitset>

namespace ptx2spv::ptx {

constexpr unsigned OpcodeCount =
    std::initializer_list<Opcode>{
#define PTX_OPCODE(Name, Spelling) Opcode::Name,
#include "ptx2spv/Syntax/Opcodes.def"
    }
        .size();

constexpr unsigned ModifierCount =
    std::initializer_list<Mod>{
#define PTX_MODIFIER(Name, Spelling) Mod::Name,
#include "ptx2spv/Syntax/Modifiers.def"
    }
        .size();

constexpr unsigned TypeCount =
    std::initializer_list<Type>{
        Type::None,
#define PTX_TYPE(Name, Spelling, Kind, Bits, Lanes) Type::Name,
#include "ptx2spv/Syntax/Types.def"
    }
        .size();

/// What follows an opcode: a modifier or a type.
class Word {
public:
  static constexpr unsigned Count = ModifierCount + TypeCount;

  /// Words of one class mean something by their order among themselves.
  enum Class : uint8_t { Unordered, Types, Spaces, Layouts, Evictions };
  static constexpr unsigned ClassCount = Evictions + 1;

  Word(Mod M) : Index(unsigned(M)) {}
  Word(Type T) : Index(ModifierCount + unsigned(T)) {}
  explicit Word(unsigned Index) : Index(Index) {}
  /// \p Spelling has no leading dot.
  static std::optional<Word> parse(llvm::StringRef Spelling);

  unsigned index() const { return Index; }
  bool isType() const { return Index >= ModifierCount; }
  Type type() const { return Type(Index - ModifierCount); }
  Mod modifier() const { return Mod(Index); }
  Class wordClass() const;
  llvm::StringRef spelling() const;
  bool operator==(const Word &) const = default;

private:
  uint16_t Index;
};

using Words = llvm::SmallVector<Word, 12>;
using WordSet = std::bitset<Word::Count>;

/// The modifiers of \p Op, then its types.
Words wordsOf(const Operation &Op);
WordSet setOf(llvm::ArrayRef<Word> List);

std::optional<Opcode> parseOpcode(llvm::StringRef Spelling);

/// The state space that \p M names, if it names one.
std::optional<Space> spaceOf(Mod M);

/// The bit-size type of this width; None if there is none.
Type bitType(unsigned Bits);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_TABLE_WORDS_H
