//===- IntrinsicTable.h - NVVM intrinsics as instructions -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_INTRINSICTABLE_H
#define PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_INTRINSICTABLE_H

#include "ptx2spv/Syntax/Table.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Intrinsics have an address in tensor memory as a pointer of 32 bits into
/// this space, and instructions as an integer.
inline constexpr unsigned TensorMemorySpace = 6;

/// How an instruction holds a value of an intrinsic.
enum class Carrier : char {
  /// As it is; 16-bit floats and vectors as their bits.
  Natural,
  /// As the bits of a float, or the address in a pointer.
  Integer,
  /// As a predicate, where the intrinsic has an integer.
  Predicate,
};

/// A source operand of an instruction.
struct OperandSource {
  /// The position of the intrinsic's argument, or the literal.
  unsigned Number;
  bool IsLiteral = false;
  Carrier As = Carrier::Natural;
  /// Where the operand is one element of the argument.
  std::optional<unsigned> Element;

  /// The type that the intrinsic has it in.
  llvm::Type *typeIn(llvm::FunctionType *Signature) const;
};

/// The value of a constant argument that chooses among instructions.
struct Choice {
  unsigned Position, Value;
};

/// An instruction that means the same as an intrinsic.
struct Equivalent {
  ptx::Operation Op;
  llvm::SmallVector<OperandSource> Operands;
  llvm::SmallVector<Choice, 2> Choices;
  /// The members of the intrinsic's result that the instruction gives.
  llvm::SmallVector<unsigned, 2> Results;
  /// Whether those are the elements of a vector.
  bool GivesElements = false;
  /// The shapes of those operands that must be literals, by their position.
  llvm::SmallVector<std::pair<unsigned, ptx::OperandShape>, 0> Literals;
  /// Whether llc selects the intrinsic, and it is the best choice for the
  /// instruction.
  bool CanRaise;

  /// Whether \p Call has the constants that this instruction needs.
  bool accepts(const llvm::CallInst &Call) const;
};

/// The instructions that equal the intrinsic \p Name, of any release of LLVM or
/// of libNVVM, when it has the type \p Signature. The first that accepts a call
/// is the one that llc prints. Gives nothing if the table lacks the name.
std::optional<llvm::SmallVector<Equivalent, 1>>
equivalentsOf(llvm::StringRef Name, llvm::FunctionType *Signature);

llvm::Type *carriedType(llvm::Type *Ty, Carrier As);

/// Converts \p V from its own type to its carrier's, or back.
llvm::Value *carry(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *To);

/// A struct's members, a vector's \p Elements if they are asked for, or the one
/// type that is not void.
llvm::SmallVector<llvm::Type *> resultTypes(llvm::Type *Ty,
                                            bool Elements = false);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_INTRINSICTABLE_H
