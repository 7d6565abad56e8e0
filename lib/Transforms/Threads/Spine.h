//===- Spine.h - The values of a linearised region --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_SPINE_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_SPINE_H

#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace ptx2spv {

/// Brings values to their uses, once the blocks that compute them are guarded
/// and so dominate those no longer. The spine is the blocks that are not.
class Spine {
public:
  explicit Spine(llvm::Function &Kernel) : Kernel(Kernel) {}

  /// Whether a thread may compute \p I though it is not really there.
  static bool canHold(llvm::Instruction &I);

  /// A variable that repair() turns into values.
  llvm::AllocaInst *createVariable(llvm::Type *Ty,
                                   const llvm::Twine &Name = "");
  /// Says that the end of \p Guard, in the spine, decides whether \p BB runs.
  /// Blocks must come in the order in which they run.
  void addGuarded(llvm::BasicBlock &BB, llvm::BasicBlock &Guard) {
    Guards[&BB] = &Guard;
  }
  /// Says that no value of \p BB is needed any more at the top of \p Start.
  void setScope(llvm::BasicBlock &BB, llvm::BasicBlock &Start) {
    Scopes[&BB] = &Start;
  }
  /// Makes variables of the phis of \p BB, so that its edges can be changed.
  void demotePhis(llvm::BasicBlock &BB);

  void repair();

private:
  void hoist(const llvm::DominatorTree &Dominators);

  llvm::Function &Kernel;
  llvm::MapVector<llvm::BasicBlock *, llvm::BasicBlock *> Guards;
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> Scopes;
  /// Each variable, and the block whose value it holds.
  llvm::MapVector<llvm::AllocaInst *, llvm::BasicBlock *> Variables;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_SPINE_H
