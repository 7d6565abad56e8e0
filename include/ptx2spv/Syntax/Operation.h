//===- Operation.h - An opcode with its modifiers ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_OPERATION_H
#define PTX2SPV_SYNTAX_OPERATION_H

#include "ptx2spv/Syntax/Types.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <array>
#include <string>

namespace ptx2spv::ptx {

/// The first word of an instruction: `cp.async` is Cp with Mod::Async.
enum class Opcode : uint8_t {
#define PTX_OPCODE(Name, Spelling) Name,
#include "ptx2spv/Syntax/Opcodes.def"
};

/// The other words, types aside. An enumerator is its spelling with a capital
/// at the start and after each `_` or `::`: Rn, NaN, SharedCta, WaitGroup,
/// M16n8k16, V4, L2CacheHint. One that would start with a digit has Dim or
/// Shape in front.
enum class Mod : uint16_t {
#define PTX_MODIFIER(Name, Spelling) Name,
#include "ptx2spv/Syntax/Modifiers.def"
};

/// What an operand is for: its name in the table. Plain arithmetic has the
/// manual's A, B and C, and results are D, P and Q.
enum class Role : uint8_t {
#define PTX_ROLE(Name, Spelling) Name,
#include "ptx2spv/Syntax/Roles.def"
};

llvm::StringRef spelling(Opcode O);
llvm::StringRef spelling(Mod M);

/// What the project does with a form.
enum class Support : uint8_t {
  Translated,
  /// A hint that translates to nothing, because that is its full meaning.
  Hint,
  Refused,
};

/// One entry of the instruction table.
struct Form;

struct OperandShape;

/// A form of the table with its modifiers and its optional operands chosen,
/// such as `add.rz.ftz.f32 d, a, b`. It is small, and is copied freely.
class Operation {
public:
  /// Where a mnemonic takes several lists of operands, \p Variant picks one.
  static std::optional<Operation> parse(llvm::StringRef Mnemonic,
                                        unsigned Variant = 0);
  unsigned variant() const;

  const Form &form() const { return *Entry; }
  Opcode opcode() const { return Code; }
  bool has(Mod M) const { return llvm::is_contained(modifiers(), M); }
  template <typename... Mods> bool hasAny(Mods... Ms) const {
    return (has(Ms) || ...);
  }
  /// In the manual's order, which tells `.row.col` from `.col.row`.
  llvm::ArrayRef<Mod> modifiers() const { return {ModList.data(), ModCount}; }
  /// In the order written: the destination's first, for `cvt` and `set`.
  llvm::ArrayRef<Type> types() const { return {TypeList.data(), TypeCount}; }
  /// Type::None past the last.
  Type type(unsigned Index = 0) const {
    return Index < TypeCount ? TypeList[Index] : Type::None;
  }
  /// The Index-th state space named, without its `::` suffix; else Generic.
  Space space(unsigned Index = 0) const;
  /// 2, 4 or 8 for `.v2`, `.v4` or `.v8`; else 1.
  unsigned vectorWidth() const;

  /// Its operands, as Table.h describes them. `call` has none: it follows its
  /// callee.
  std::vector<OperandShape> operands() const;
  /// This operation with each choice of optional operands, the shortest first.
  llvm::SmallVector<Operation, 2> withEachOperandList() const;

  /// Whether it only computes its results from its operands. Any other may have
  /// effects, and may give each thread a different result.
  bool isPure() const;
  Support support() const;
  /// For a refused form, the feature as a plural noun: "textures".
  llvm::StringRef missingFeature() const;

  /// The mnemonic, with its modifiers in the manual's order.
  std::string str() const;

private:
  friend struct Form;

  const Form *Entry = nullptr;
  std::array<Mod, 16> ModList = {};
  std::array<Type, 5> TypeList = {};
  Opcode Code = {};
  uint8_t ModCount : 5 = 0;
  uint8_t TypeCount : 3 = 0;
  /// A bit for each optional operand, set if it is there.
  uint8_t Present = 0;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_OPERATION_H
