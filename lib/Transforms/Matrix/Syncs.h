//===- Syncs.h - The barriers that matrix instructions need -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_SYNCS_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_SYNCS_H

#include "Collective.h"

namespace ptx2spv::matrix {

/// A range of a warp's scratch memory.
struct ScratchRange {
  unsigned Begin = UINT_MAX, End = 0;
};

/// What a lane does that another lane of its warp could notice.
struct Effects {
  /// On the program's memory, by matrix instructions and by others.
  Collective::Access Joint = Collective::Access::None;
  Collective::Access Plain = Collective::Access::None;
  ScratchRange Posts, Fetches;
};

/// Each step of a matrix instruction gets a `bar.warp.sync` on both sides. This
/// keeps only those across which two effects conflict.
class Syncs {
public:
  void add(llvm::IRBuilderBase &B);
  void describe(llvm::CallInst *Step, const Effects &Has) { Steps[Step] = Has; }
  void eraseNeedless(llvm::Function &F);

private:
  void eraseNeedless(llvm::BasicBlock &BB);
  Effects effectsOf(llvm::Instruction &I) const;

  llvm::SmallPtrSet<llvm::Instruction *, 16> Added;
  llvm::DenseMap<llvm::Instruction *, Effects> Steps;
};

/// Whether the order of two accesses to one place matters.
bool conflict(Collective::Access X, Collective::Access Y);

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_SYNCS_H
