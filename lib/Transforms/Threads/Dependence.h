//===- Dependence.h - What depends on some values ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_DEPENDENCE_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_DEPENDENCE_H

#include "Paths.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/PostDominators.h"

namespace ptx2spv {

/// Follows values through a function: to what is computed from them, and to the
/// blocks whose execution they decide. Everything in such a block depends on
/// them too, which covers values that leave a loop at different times.
///
/// Given \p Followed, a value in such a block is instead compared only among
/// the threads that compute it together. The answers then hold only on those
/// paths.
class Dependence {
public:
  explicit Dependence(const llvm::PostDominatorTree &PostDominators,
                      const Paths *Followed = nullptr)
      : PostDominators(PostDominators), Followed(Followed) {}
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
  void markControlled(llvm::BasicBlock &BB);
  void markBranch(llvm::BasicBlock &BB);
  void markParting(llvm::BasicBlock &Fork);
  void markJoin(llvm::BasicBlock &From, llvm::BasicBlock &To);

  const llvm::PostDominatorTree &PostDominators;
  const Paths *Followed;
  llvm::DenseSet<const llvm::Value *> Values;
  /// Blocks whose successors are yet to be marked as controlled.
  llvm::SmallVector<llvm::BasicBlock *> Deciding;
  llvm::SmallPtrSet<const llvm::Cycle *, 4> LeftApart;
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
