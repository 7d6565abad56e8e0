//===- Expand.h - Instructions as generic LLVM operations -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each family's function emits the instructions that LLVM can say exactly, and
// returns false, having emitted nothing, for the other forms. An 8-bit value
// may arrive in a wider integer, and leaves as an i8.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMPORT_EXPAND_H
#define PTX2SPV_LIB_IMPORT_EXPAND_H

#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Syntax/AST.h"
#include "ptx2spv/Syntax/Table.h"

namespace ptx2spv {

using Arguments = llvm::ArrayRef<llvm::Value *>;

/// The results of an instruction.
struct Expansion : Values {
  explicit Expansion(unsigned Wanted) : Wanted(Wanted) {}
  /// How many the instruction writes, which tells `p` from `p|q`.
  unsigned Wanted;
};

using Expander = bool(llvm::IRBuilderBase &B, const ptx::Operation &Op,
                      Arguments Args, Expansion &Results);

Expander expandInteger, expandLogic, expandFloat, expandCompare, expandConvert,
    expandMemory;

/// Picks the family.
Expander expand;

/// Whether every modifier of \p Op is one of \p Known.
inline bool hasOnly(const ptx::Operation &Op,
                    std::initializer_list<ptx::Mod> Known) {
  return llvm::all_of(Op.modifiers(),
                      [&](ptx::Mod M) { return llvm::is_contained(Known, M); });
}

inline bool isScalarInteger(ptx::Type T) {
  ptx::TypeKind Kind = kindOf(T);
  return lanesOf(T) == 1 && bitsOf(T) >= 8 &&
         (Kind == ptx::TypeKind::Bits || Kind == ptx::TypeKind::Signed ||
          Kind == ptx::TypeKind::Unsigned);
}

inline bool isF32OrF64(ptx::Type T) {
  return T == ptx::Type::F32 || T == ptx::Type::F64;
}

/// Whether \p V is an f32 constant that `.ftz` could make a zero. Folding must
/// neither take nor give one, since `--ftz` may yet be applied.
inline bool isNearUnderflow(llvm::Value *V) {
  auto *Number = llvm::dyn_cast<llvm::ConstantFP>(V);
  return Number && V->getType()->isFloatTy() &&
         (Number->getValue().isDenormal() ||
          Number->getValue().isSmallestNormalized());
}

inline bool foldsNearUnderflow(Arguments Args) {
  return llvm::all_of(Args, llvm::IsaPred<llvm::Constant>) &&
         llvm::any_of(Args, isNearUnderflow);
}

/// Like valueType(), but an 8-bit type is i8.
llvm::Type *exactType(llvm::LLVMContext &Context, ptx::Type T);

/// The bits of \p V as \p To: chopped, or extended by \p IsSigned.
llvm::Value *reinterpret(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *To,
                         bool IsSigned = false);

/// The low, high or whole product, as the modifiers of \p Op choose.
llvm::Value *multiply(llvm::IRBuilderBase &B, const ptx::Operation &Op,
                      llvm::Value *X, llvm::Value *Y);

/// The inline-asm constraint for a register of type \p T.
char constraintFor(llvm::Type *T);

/// Emits the canonical call of \p Op. Its selectors and signs are those of the
/// operands as \p Written. With no results, a destination is `_`.
Values createPTXCall(llvm::IRBuilderBase &B, const ptx::Operation &Op,
                     Arguments Args, unsigned ResultCount,
                     llvm::ArrayRef<ptx::Operand> Written = {});

/// The same, with the \p Operands spelt out.
llvm::CallInst *createAsmCall(llvm::IRBuilderBase &B, const ptx::Operation &Op,
                              llvm::Type *Result, Arguments Args,
                              llvm::StringRef Operands,
                              llvm::StringRef Constraints);

/// Whether \p Op reads its destination too. Its call then takes those values as
/// last arguments, in the role C, which are tied to the results.
inline bool accumulates(const ptx::Operation &Op) {
  return Op.has(ptx::Mod::MmaAsync);
}

/// The instruction of a canonical call, without its semicolon.
llvm::StringRef textOf(const llvm::CallInst &Call);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_IMPORT_EXPAND_H
