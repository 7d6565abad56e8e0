//===- CallFrame.h - One activation of a recursive function -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CALLS_CALLFRAME_H
#define PTX2SPV_LIB_TRANSFORMS_CALLS_CALLFRAME_H

#include "ptx2spv/Transforms/Utils/Frames.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// The layout of a recursive function's frame: how to return, the arguments,
/// which the result overwrites, the variables, and the values that live across
/// calls.
class CallFrame {
public:
  struct Slot {
    uint64_t Offset;
    llvm::Align Alignment;

    /// The slot's local address in the frame at \p Base.
    llvm::Value *address(llvm::IRBuilderBase &B, llvm::Value *Base) const;
    llvm::Value *load(llvm::IRBuilderBase &B, llvm::Type *Ty,
                      llvm::Value *Base) const;
    void store(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Value *Base) const;
  };

  static constexpr Slot CallerFrame{0, llvm::Align::Constant<8>()};
  static constexpr Slot SavedStack{8, llvm::Align::Constant<8>()};
  static constexpr Slot ReturnState{16, llvm::Align::Constant<4>()};

  explicit CallFrame(const llvm::Function &F);

  static llvm::PointerType *pointerType(llvm::LLVMContext &Context);

  Slot result() const { return Result; }
  llvm::Value *loadArgument(llvm::IRBuilderBase &B, const llvm::Argument &A,
                            llvm::Value *Base);

  /// Replaces \p Variable with a slot.
  void adopt(llvm::AllocaInst &Variable, llvm::Value *Base);
  /// Gives a slot to each value of \p Blocks that does not dominate its uses.
  void keepLiveValues(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                      const llvm::DominatorTree &Dominators, llvm::Value *Base);

  /// Allocates a frame, fills in the arguments, and returns its address.
  llvm::Value *push(llvm::IRBuilderBase &B,
                    llvm::ArrayRef<llvm::Value *> Values,
                    llvm::Value *ReturnTo);
  /// Gives the pushed frames their size, once every slot has been added.
  void finish();

private:
  Slot add(llvm::Type *Ty);
  Slot add(uint64_t Bytes, llvm::Align Needed);

  const llvm::DataLayout &Layout;
  FrameLayout Used = {ReturnState.Offset + 4, CallerFrame.Alignment};
  Slot Result = {};
  llvm::SmallVector<Slot> Arguments;
  /// The values that are in the frame already.
  llvm::DenseMap<llvm::Value *, Slot> Homes;
  llvm::SmallVector<llvm::AllocaInst *> Pushed;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CALLS_CALLFRAME_H
