//===- Dependence.h - What depends on some values ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_DEPENDENCE_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_DEPENDENCE_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/PostDominators.h"

namespace ptx2spv {

/// Follows values through a function: to what is computed from them, and to the
/// blocks whose execution they decide. Everything in such a block depends on
/// them too, which covers values that leave a loop at different times.
class Dependence {
public:
  explicit Dependence(const llvm::PostDominatorTree &PostDominators)
      : PostDominators(PostDominators) {}
  virtual ~Dependence() = default;

  /// Adds \p Source and all that follows from it.
  void add(llvm::Value &Source);

  bool contains(const llvm::Value *V) const { return Values.contains(V); }
  /// Whether they decide if, or how often, \p BB runs.
  bool controls(const llvm::BasicBlock *BB) const {
    return MarkedUpTo.contains(BB);
  }

protected:
  /// Whether the dependence of an operand passes to its user.
  virtual bool passes(const llvm::Use &U) const { return true; }
  /// Whether to look at \p BB at all.
  virtual bool covers(const llvm::BasicBlock &BB) const { return true; }

private:
  void mark(llvm::Value &V);
  void markBranch(llvm::BasicBlock &BB);
  void markJoin(llvm::BasicBlock &From, llvm::BasicBlock &To);

  const llvm::PostDominatorTree &PostDominators;
  llvm::DenseSet<const llvm::Value *> Values;
  llvm::SmallVector<llvm::Value *> Worklist;
  /// For a controlled block, an ancestor in the post-dominator tree below which
  /// the whole path is controlled. It keeps the walks linear.
  llvm::DenseMap<const llvm::BasicBlock *, const llvm::DomTreeNode *>
      MarkedUpTo;
  /// For a phi, the one value that it has over the controlled edges so far.
  llvm::DenseMap<const llvm::PHINode *, const llvm::Value *> Joined;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_DEPENDENCE_H
