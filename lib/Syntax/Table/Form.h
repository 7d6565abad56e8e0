//===- Form.h - One entry of the instruction table --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_TABLE_FORM_H
#define PTX2SPV_LIB_SYNTAX_TABLE_FORM_H

#include "Words.h"
#include "ptx2spv/Syntax/Table.h"

namespace ptx2spv::ptx {

/// One place in a mnemonic, such as `{.rn|rz}`.
struct Slot {
  llvm::SmallVector<Word, 4> Choices;
  bool IsOptional = false;
};

/// A test of a mnemonic's words.
struct Condition {
  /// One word of each set is there,
  llvm::SmallVector<WordSet, 0> With;
  /// and none of these.
  WordSet Without;

  bool holds(const WordSet &Present) const;
};

struct Requirement {
  Condition When;
  unsigned Version = 0;
  /// Any one of these will do.
  llvm::SmallVector<Architecture, 2> Targets;

  bool acceptsTarget(Architecture Target) const;
};

/// A modifier that PTX has come to insist on.
struct Demand {
  Mod Modifier;
  Platform Since;
};

struct Refusal {
  Condition When;
  llvm::StringRef Feature;
};

/// Computes the length of a vector whose elements, or whose matrix's, are \p T.
using LengthFunction = unsigned (*)(const Operation &Op, Type T);

struct Length {
  llvm::StringLiteral Name;
  LengthFunction Compute;
  /// The elements are registers that hold packed parts of a matrix.
  bool IsFragment = false;
  /// A single element is a plain value, without braces.
  bool IsScalarAlone = false;
};

/// The length called \p Name in the table; null if there is none.
const Length *findLength(llvm::StringRef Name);

/// An operand of a form: a shape with gaps that each operation fills.
struct OperandPattern {
  OperandShape Shape;
  /// Which of the operation's types, or for an address its state spaces, is
  /// meant, unless the shape has its own.
  std::optional<unsigned> Index;
  /// The width is the indexed type's, times 2 to this power.
  int Scale = 0;
  const Length *ComputedLength = nullptr;
  bool IsOptional = false;
  /// The operand is there if, and only if, this holds.
  Condition When;
  std::vector<OperandPattern> Elements;
};

struct Form {
  Opcode Code = {};
  llvm::StringRef Section;
  llvm::SmallVector<Slot, 4> Slots;
  /// The words of all slots.
  WordSet Vocabulary;
  std::vector<OperandPattern> Operands;

  std::vector<Condition> Forbidden;
  std::vector<Requirement> Requirements;
  std::optional<Demand> Later;
  /// The first version of PTX that no longer has the form.
  unsigned RemovedIn = ~0U;
  std::vector<Refusal> Refusals;
  bool IsHint = false;
  bool IsPure = false;

  /// Puts each word in the first free slot that takes it.
  std::optional<Operation> match(llvm::ArrayRef<Word> Written) const;
  /// The operation for \p Chosen, which is in the order of the slots, unless a
  /// rule forbids it.
  std::optional<Operation> choose(llvm::ArrayRef<Word> Chosen) const;
};

/// The forms of \p Code, compiled from the table's text on first use.
llvm::ArrayRef<Form> formsOf(Opcode Code);

/// What a word needs in whichever instruction it stands.
llvm::ArrayRef<Requirement> commonRequirements();

/// The requirements that apply to \p Op.
llvm::SmallVector<const Requirement *> requirementsOf(const Operation &Op);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_TABLE_FORM_H
