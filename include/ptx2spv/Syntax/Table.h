//===- Table.h - Walking the instruction table ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For programs that generate PTX, or describe what is supported:
//
//   for (const Form *F : allForms())
//     forEachOperation(*F, [](const Operation &Op) {
//       for (const Operation &Variant : Op.withEachOperandList())
//         ... Variant.operands() ...
//     });
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_TABLE_H
#define PTX2SPV_SYNTAX_TABLE_H

#include "ptx2spv/Syntax/Operation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace ptx2spv::ptx {

/// `sm_90a` is {90, 'a'}.
struct Architecture {
  unsigned Level = 0;
  char Suffix = 0;

  /// Whether code for this architecture may use the features of \p Other.
  bool includes(Architecture Other) const;
  std::string str() const;
  bool operator==(const Architecture &) const = default;
};

/// A `.version`, where 8.5 is 85, and a `.target`.
struct Platform {
  unsigned Version = 0;
  Architecture Target;

  bool operator==(const Platform &) const = default;
};

/// What may stand in one place of an operand list.
struct OperandShape {
  enum class Kind : uint8_t {
    /// A register or, in a source, a literal.
    Value,
    /// An integer literal.
    Constant,
    /// `{a, b}`, with Length elements.
    Vector,
    /// `d|p`, in Elements.
    Pair,
    Address,
    /// `[a, b, {c, d}]`, in Elements.
    Tuple,
    /// A texture, sampler or surface: its variable, or a 64-bit register.
    Handle,
    Label,
    BranchTargets,
    /// Only `_`.
    Sink,
  };
  /// What may follow a register in a video instruction.
  enum class Selector : uint8_t {
    None,
    /// `.b0` to `.b3`, `.h0` or `.h1`.
    Part,
    /// The same, but mandatory: the part of the destination to replace.
    Merge,
    /// `.h10`, `.b3210`.
    Halves,
    Bytes,
    /// `.h1`, `.b310`.
    HalfMask,
    ByteMask,
  };
  struct Range {
    int64_t First, Last;
  };

  Kind ShapeKind = Kind::Value;
  /// A pair or a tuple has none; its elements do.
  Role Name = Role::Sink;
  /// The type of a value, of each element, or of an address's register if only
  /// one will do.
  Type ValueType = Type::None;
  Space AddressSpace = Space::Generic;
  Selector Selects = Selector::None;
  bool IsDestination = false;
  bool MayBeWider = false;
  bool MayBeSink = false;
  /// The name of a variable stands for its address.
  bool MayBeVariable = false;
  /// `-a`. Any predicate that is read may be negated.
  bool MayBeNegative = false;
  unsigned Length = 1;
  /// The values that a literal may have; empty for any.
  llvm::SmallVector<Range, 0> Values;
  unsigned MultipleOf = 1;
  std::vector<OperandShape> Elements;
};

using Signature = std::vector<OperandShape>;

/// Every form, by opcode and then in the table's order.
std::vector<const Form *> allForms();

/// The title of the part of the table that holds \p F: "Carry chains".
llvm::StringRef sectionOf(const Form &F);

/// Visits each valid choice of \p F's modifiers and types. Forms that differ
/// only in their operands share mnemonics.
void forEachOperation(const Form &F,
                      llvm::function_ref<void(const Operation &)> Visit);

/// The first `.target` that has \p Op, with the first `.version` that has both.
Platform oldestPlatform(const Operation &Op);

/// Whether \p Op is valid PTX on \p P.
bool isAvailable(const Operation &Op, Platform P);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_TABLE_H
