//===- Batch.h - Matrix instructions that share their barriers --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_BATCH_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_BATCH_H

#include "Helpers.h"
#include "Syncs.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/ADT/SetVector.h"

namespace ptx2spv::matrix {

/// Matrix instructions of one block that can all wait until the same point.
class Batch {
public:
  /// Groups the matrix instructions of \p F. They take at most \p Budget bytes
  /// of scratch memory for a warp, unless a single one needs more.
  static std::vector<Batch> plan(llvm::Function &F, Helpers &Library,
                                 unsigned Budget);
  /// Replaces the instructions of all the \p Batches of one function.
  static void
  emit(llvm::ArrayRef<Batch> Batches, Helpers &Library,
       llvm::function_ref<WarpPlace(llvm::IRBuilderBase &)> FindPlace);

  unsigned scratchEnd() const { return Base + Bytes; }

private:
  struct Member {
    PTXCall Call;
    llvm::SmallVector<unsigned, 4> Offsets;
  };
  /// An operand of the first instruction that has it.
  struct PostedOperand {
    llvm::ArrayRef<llvm::Use> Uses;
    unsigned Offset;

    Values registers() const { return {Uses.begin(), Uses.end()}; }
  };

  const PostedOperand *
  findPosted(llvm::ArrayRef<llvm::Value *> Registers) const;
  bool admits(const PTXCall &Call, const Collective &Steps,
              unsigned Budget) const;
  void add(const PTXCall &Call, const Collective &Steps);
  bool isNeededBy(llvm::Instruction &I) const;
  bool canWaitPast(llvm::Instruction &I);
  void placeBeside(const Batch &Previous, unsigned Budget);
  void delay(Syncs &Barriers) const;

  llvm::SmallVector<Member, 1> Members;
  llvm::SmallVector<PostedOperand, 2> Posted;
  /// The members, and the instructions that take their results apart.
  llvm::SmallSetVector<llvm::Value *, 8> Delayed;
  /// The last instruction that the members can wait past.
  llvm::Instruction *Last = nullptr;
  Collective::Access Memory = Collective::Access::None;
  /// Its part of the scratch memory.
  unsigned Base = 0, Bytes = 0;
};

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_BATCH_H
