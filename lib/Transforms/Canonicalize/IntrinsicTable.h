//===- IntrinsicTable.h - NVVM intrinsics as instructions -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_INTRINSICTABLE_H
#define PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_INTRINSICTABLE_H

#include "ptx2spv/Syntax/Operation.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// How an instruction holds a value of an intrinsic.
enum class Carrier : char {
  /// As it is; 16-bit floats, and pairs of them, as their bits.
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
};

/// An instruction that means the same as an intrinsic.
struct Equivalent {
  ptx::Operation Op;
  llvm::SmallVector<OperandSource> Operands;
  /// Whether llc selects the intrinsic for sm_90, and it is the best choice for
  /// the instruction.
  bool CanRaise;
};

/// The instructions that equal \p ID when it has the type \p Signature. The
/// first is the one that llc prints.
llvm::SmallVector<Equivalent, 1> equivalentsOf(llvm::Intrinsic::ID ID,
                                               llvm::FunctionType *Signature);

llvm::Type *carriedType(llvm::Type *Ty, Carrier As);

/// Converts \p V from its own type to its carrier's, or back.
llvm::Value *carry(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *To);

/// A struct's members, or the one type that is not void.
llvm::SmallVector<llvm::Type *> resultTypes(llvm::Type *Ty);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_INTRINSICTABLE_H
