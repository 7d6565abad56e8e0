//===- AtomicBuilder.h - Any atomic, from SPIR-V's few ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_ATOMICBUILDER_H
#define PTX2SPV_TRANSFORMS_UTILS_ATOMICBUILDER_H

#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Support/Options.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Emits atomic operations on one address. What it emits is atomic only on
/// 32-bit and 64-bit integers, but it takes integers of 8 to 128 bits. Each
/// operation but the store returns the old value. They may split the block, and
/// leave the builder in its second half.
class AtomicBuilder {
public:
  using BinOp = llvm::AtomicRMWInst::BinOp;
  /// Computes the new value from the old, without control flow.
  using Update = llvm::function_ref<llvm::Value *(llvm::Value *Old)>;

  AtomicBuilder(llvm::IRBuilderBase &B, llvm::Value *Address,
                llvm::AtomicOrdering Order, Scope Among)
      : B(B), Address(Address), Order(Order),
        Among(syncScope(B.getContext(), Among)) {}

  /// Whether SPIR-V has atomics on \p Ty, and the operation among them.
  static bool isNative(const llvm::Type *Ty);
  static bool isNative(BinOp Operation);

  llvm::Value *load(llvm::Type *Ty);
  void store(llvm::Value *New);
  llvm::Value *compareExchange(llvm::Value *Expected, llvm::Value *New);
  llvm::Value *update(llvm::Type *Ty, Update Compute);
  llvm::Value *updateInteger(BinOp Operation, llvm::Value *Operand);

  /// Applies LLVM's own arithmetic, to floats and vectors too.
  llvm::Value *updateInLoop(BinOp Operation, llvm::Value *Operand);

  /// Applies a PTX instruction, such as `min.f16x2`.
  llvm::Value *updateWith(const ptx::Mnemonic &Name, llvm::Value *Operand);

  /// Adds a float or a double. Unless \p KeepsSubnormals, a float in global
  /// memory is flushed as by `.ftz`.
  llvm::Value *addFloat(llvm::Value *Operand, bool KeepsSubnormals,
                        const LoweringOptions &Options);

private:
  llvm::Value *retry(llvm::Value *Word, llvm::Type *Ty, Update Compute);
  llvm::Value *locked(llvm::Type *Ty, Update Compute);
  llvm::Value *addFloatInLoop(llvm::Value *Operand, bool FlushesGlobal);
  llvm::Value *emitUpdate(BinOp Operation, llvm::Value *Operand);
  llvm::LoadInst *emitLoad(llvm::Value *Word, llvm::Type *Ty,
                           llvm::AtomicOrdering LoadOrder);
  /// The aligned 32 bits around the address, and the bit at which it starts.
  std::pair<llvm::Value *, llvm::Value *> containingWord();
  /// Moves the rest of the block to a new one, and leaves it unterminated.
  llvm::BasicBlock *splitBlock();
  llvm::BasicBlock *addBlock(llvm::BasicBlock *Before);

  llvm::IRBuilderBase &B;
  llvm::Value *Address;
  llvm::AtomicOrdering Order;
  llvm::SyncScope::ID Among;
};

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_ATOMICBUILDER_H
