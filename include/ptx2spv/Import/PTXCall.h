//===- PTXCall.h - PTX instructions in the IR -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An instruction that no generic LLVM operation expresses is one canonical
// inline-asm call, which llc prints as that instruction:
//
//   call float asm "add.rz.f32 $0, $1, $2;", "=f,f,f"(float %a, float %b)
//       "ptx-call"="0"
//
// The mnemonic and the mark lead back to the form that the checker chose, so a
// pass asks for an operand by its role in the instruction table. The arguments
// are the sources, and the results the destinations; vectors, tuples and `p|q`
// pairs are flattened, and several results form a struct. A `_` destination is
// a result too, except in mbarrier.
//
// A value is i1 for `.pred`, float for `.f32`, double for `.f64`, and otherwise
// an integer of at least 16 bits: `.f16` is i16, and `.f16x2` is i32. An 8-bit
// value is the low byte of its i16. An address is a pointer into its state
// space. A literal stays a constant, and `!p` is applied before the call.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IMPORT_PTXCALL_H
#define PTX2SPV_IMPORT_PTXCALL_H

#include "ptx2spv/Syntax/Mnemonic.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

using ptx::Role;
using Values = llvm::SmallVector<llvm::Value *, 2>;

/// The LLVM type that carries a value of \p T in and out of a PTX call.
llvm::Type *valueType(llvm::LLVMContext &Context, ptx::Type T);

/// Visits the operands that stand for values, within pairs and tuples too.
void forEachOperand(llvm::ArrayRef<ptx::OperandShape> Operands,
                    llvm::function_ref<void(const ptx::OperandShape &)> Visit);

/// The comparison that \p Op names, for operands of type \p T.
llvm::CmpInst::Predicate predicateOf(const ptx::Operation &Op, ptx::Type T);
/// The word for a comparison of floats, unless its result is a constant.
std::optional<ptx::Mod> comparisonFor(llvm::CmpInst::Predicate Float);

/// Applies the Boolean operator of \p Op, if it has one, to \p Flag and \p C.
llvm::Value *combineFlag(llvm::IRBuilderBase &B, const ptx::Operation &Op,
                         llvm::Value *Flag, llvm::Value *C);

/// Makes what uses \p I, whose result may be a struct, use \p Results instead.
void replaceResults(llvm::Instruction &I,
                    llvm::ArrayRef<llvm::Value *> Results);

/// A view of one canonical call.
class PTXCall {
public:
  /// Consecutive arguments, or results.
  struct Span {
    Role Name;
    bool IsResult;
    uint16_t First, Count;
  };
  /// What a video instruction writes around a register, as in `-a.h0`.
  struct Selector {
    bool Negated = false;
    llvm::StringRef Suffix;
  };

  llvm::CallInst *Call;
  ptx::Operation Op;

  static std::optional<PTXCall> match(llvm::Value &V);
  /// Much faster than match() where the answer is no.
  static bool is(llvm::Value &V, ptx::Opcode Code);

  bool has(Role R) const { return span(R).Count; }
  /// The source that has the role \p R; null if this form has none.
  llvm::Value *operand(Role R) const;
  /// The elements of a source that may be a vector.
  Values operands(Role R) const;
  /// Where the operand is in the call. Its Count is 0 if there is none.
  Span span(Role R) const;
  llvm::ArrayRef<Span> spans() const { return Spans; }
  Selector selector(Role R) const;

  /// Replaces the results, which are in the order of the instruction's text,
  /// and erases the call.
  void replaceWith(llvm::ArrayRef<llvm::Value *> Results) const;

private:
  PTXCall(llvm::CallInst &Call, const ptx::Operation &Op);

  llvm::SmallVector<Span, 5> Spans;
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

  llvm::DenseMap<std::pair<llvm::Value *, llvm::AttributeList>,
                 std::optional<PTXCall>>
      Known;
};

/// The calls in \p F, in order; safe to replace while iterating.
llvm::SmallVector<PTXCall> findPTXCalls(llvm::Function &F);

/// Emits one instruction, as generic LLVM operations where they mean the same
/// and else as a canonical call. It never splits the block. The form is the one
/// that takes these \p Sources and gives \p ResultCount results; if the table
/// has none, that is refused.
Values emitPTX(llvm::IRBuilderBase &B, const ptx::Mnemonic &Name,
               llvm::ArrayRef<llvm::Value *> Sources, unsigned ResultCount);

/// The same, for an instruction with one result, or else with none:
///
///   emitPTX(B, {Opcode::Add, {Mod::Sat, ptx::Type::S32}}, {X, Y})
llvm::Value *emitPTX(llvm::IRBuilderBase &B, const ptx::Mnemonic &Name,
                     llvm::ArrayRef<llvm::Value *> Sources = {});

} // namespace ptx2spv

#endif // PTX2SPV_IMPORT_PTXCALL_H
