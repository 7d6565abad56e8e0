//===- Bounds.h - Checks of where an access is ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_BOUNDS_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_BOUNDS_H

#include "Allocations.h"
#include "Origins.h"
#include "Skips.h"

namespace ptx2spv::checks {

/// The checks of bounds and alignment in one function.
class Bounds {
public:
  /// It has to see \p F before anything is added there.
  Bounds(llvm::Function &F, Sites &Table, Allocations &Allocated,
         const Variables &Named, const ExtentMap &Extents,
         const CheckOptions &Options);

  /// A thread that fails the check exits, unless \p Skipping is given.
  void check(llvm::IRBuilderBase &B, const Access &A, Skips *Skipping);
  void checkFree(llvm::IRBuilderBase &B, llvm::CallInst &Call);

private:
  /// A load that is checked with an earlier one, and its distance from that.
  using Follower = std::pair<llvm::Instruction *, int64_t>;

  void findFollowers(llvm::BasicBlock &BB);
  llvm::Value *objectOf(const Access &A) const;
  bool mayLeave(const Access &A, const llvm::Value &Object) const;
  llvm::Align alignmentOf(const llvm::Value &Object) const;
  bool isSurelyRight(const Access &A, const llvm::Value &Object) const;
  llvm::Value *sizeOf(llvm::IRBuilderBase &B, llvm::Value &Object,
                      llvm::Type *Ty) const;
  uint32_t addSites(const Access &A, const llvm::Value *Object);
  llvm::Value *isInside(llvm::IRBuilderBase &B, const Access &A,
                        llvm::Value &Object, llvm::Value *Offset);

  const llvm::DataLayout &DL;
  Sites &Table;
  Allocations &Allocated;
  const Variables &Named;
  const ExtentMap &Extents;
  const CheckOptions &Options;
  Origins Traced;
  llvm::DenseMap<llvm::Instruction *, llvm::SmallVector<Follower, 0>> Followers;
  llvm::DenseSet<llvm::Instruction *> Following;
};

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_BOUNDS_H
