//===- PTXCall.h - A PTX instruction within LLVM IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An instruction that no generic LLVM operation expresses is one canonical
// inline-asm call, which llc prints as that instruction:
//
//   call float asm "add.rz.f32 $0, $1, $2;", "=f,f,f"(float %a, float %b)
//       "ptx-call"
//
// The arguments are the source operands in the manual's order, and the results
// are the destinations; vectors and `p|q` pairs are flattened, and several
// results form a struct. A `_` destination is a result too, except in mbarrier.
//
// A value is i1 for `.pred`, float for `.f32`, double for `.f64`, and otherwise
// an integer of at least 16 bits: `.f16` is i16, and `.f16x2` is i32. An 8-bit
// value is the low byte of its i16. An address is a pointer into its state
// space. A literal stays a constant, and `!p` is applied before the call.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IMPORT_PTXCALL_H
#define PTX2SPV_IMPORT_PTXCALL_H

#include "ptx2spv/Syntax/Operation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// The LLVM type that carries a value of \p T in and out of a PTX call.
llvm::Type *valueType(llvm::LLVMContext &Context, ptx::Type T);

/// A view of one canonical call.
struct PTXCall {
  llvm::CallInst *Call;
  ptx::Operation Op;

  static std::optional<PTXCall> match(llvm::Value &V);
  /// Much faster than match() where the answer is no.
  static bool is(llvm::Value &V, ptx::Opcode Code);

  llvm::Value *argument(unsigned Index) const {
    return Call->getArgOperand(Index);
  }
  unsigned argumentCount() const { return Call->arg_size(); }
  unsigned resultCount() const;

  /// The operands as printed, such as `$0.b1, $1.h0, -$2`. Only video
  /// instructions carry meaning there.
  llvm::StringRef operandText() const;

  /// Replaces the results, and erases the call.
  void replaceWith(llvm::ArrayRef<llvm::Value *> Results) const;
};

/// Matches many calls, and reads each mnemonic once.
class PTXCallMatcher {
public:
  std::optional<PTXCall> match(llvm::Value &V) {
    auto *Call = llvm::dyn_cast<llvm::CallInst>(&V);
    return Call && Call->isInlineAsm() ? matchAsm(*Call) : std::nullopt;
  }

private:
  std::optional<PTXCall> matchAsm(llvm::CallInst &Call);

  llvm::DenseMap<llvm::Value *, std::optional<ptx::Operation>> Known;
};

/// The calls in \p F, in order; safe to replace while iterating.
llvm::SmallVector<PTXCall> findPTXCalls(llvm::Function &F);

using Values = llvm::SmallVector<llvm::Value *, 2>;

/// Emits one instruction, as generic LLVM operations where they mean the same
/// and else as a canonical call. It never splits the block. \p Operands gives
/// the operand text for the call; by default it is a plain list, with pointers
/// in brackets.
Values emitPTX(llvm::IRBuilderBase &B, const ptx::Operation &Op,
               llvm::ArrayRef<llvm::Type *> Results,
               llvm::ArrayRef<llvm::Value *> Arguments,
               llvm::StringRef Operands = {});

/// The same, for a valid \p Mnemonic with one result, or none if \p Result is
/// null.
llvm::Value *emitPTX(llvm::IRBuilderBase &B, const llvm::Twine &Mnemonic,
                     llvm::Type *Result,
                     llvm::ArrayRef<llvm::Value *> Arguments = {});

/// Reads a special register, named as in `tid.x` or `laneid`. It is a call to
/// `llvm.nvvm.read.ptx.sreg.*` where LLVM has one, and else a canonical `mov`.
llvm::Value *readSpecialRegister(llvm::IRBuilderBase &B, llvm::StringRef Name);

/// The name of the special register that \p V reads, in either form.
std::optional<std::string> matchSpecialRegister(llvm::Value &V);

} // namespace ptx2spv

#endif // PTX2SPV_IMPORT_PTXCALL_H
