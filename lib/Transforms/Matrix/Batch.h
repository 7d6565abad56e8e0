//===- Batch.h - Matrix instructions that share two barriers ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_BATCH_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_BATCH_H

#include "Helpers.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/ADT/SetVector.h"

namespace ptx2spv::matrix {

/// Matrix instructions of one block that can all wait until the same point.
class Batch {
public:
  /// Groups the matrix instructions of \p F. A batch of several takes at most
  /// \p Budget bytes of scratch memory for a warp.
  static std::vector<Batch> plan(llvm::Function &F, Helpers &Library,
                                 unsigned Budget);

  unsigned scratchBytes() const { return Bytes; }
  void emit(Helpers &Library, WarpPlace At) const;

private:
  struct Member {
    PTXCall Call;
    llvm::SmallVector<unsigned, 4> Offsets;
  };
  /// An operand of the first instruction that has it.
  struct PostedOperand {
    /// Uses, not values: an earlier batch may yet replace the values.
    llvm::ArrayRef<llvm::Use> Uses;
    unsigned Offset;

    Values registers() const { return {Uses.begin(), Uses.end()}; }
  };

  const PostedOperand *
  findPosted(llvm::ArrayRef<llvm::Value *> Registers) const;
  bool admits(const PTXCall &Call, const Collective &Steps,
              unsigned Budget) const;
  void add(const PTXCall &Call, const Collective &Steps);
  bool canWaitPast(llvm::Instruction &I);

  llvm::SmallVector<Member, 1> Members;
  llvm::SmallVector<PostedOperand, 2> Posted;
  /// The members, and the instructions that take their results apart.
  llvm::SmallSetVector<llvm::Value *, 8> Delayed;
  /// The last instruction that the members can wait past.
  llvm::Instruction *Last = nullptr;
  Collective::Access Memory = Collective::Access::None;
  unsigned Bytes = 0;
};

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_BATCH_H
