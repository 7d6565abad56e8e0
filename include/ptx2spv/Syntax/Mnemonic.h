//===- Mnemonic.h - An opcode and its words ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_MNEMONIC_H
#define PTX2SPV_SYNTAX_MNEMONIC_H

#include "ptx2spv/Syntax/Operation.h"
#include "llvm/ADT/SmallVector.h"

namespace ptx2spv::ptx {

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

/// A mnemonic whose words are all known, though the table may lack it:
///
///   Mnemonic Sum = {Opcode::Add, {Mod::Rn, Mod::Ftz, Type::F32}};
struct Mnemonic {
  Opcode Code = {};
  Words Written;

  static std::optional<Mnemonic> parse(llvm::StringRef Text);
  static Mnemonic of(const Operation &Op);

  /// The operation of the first form that matches.
  std::optional<Operation> match() const;
  /// An operation for each form that matches, and each choice of its optional
  /// operands. Operation::variant() is the index in this list.
  llvm::SmallVector<Operation, 2> variants() const;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_MNEMONIC_H
