//===- RareInstructions.h - What most passes look for -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most instructions are arithmetic, loads and branches on types that every
// device has, and most passes are after something else. One walk lists the
// rest, and serves each pass until one of them changes the module.
//
// So a pass that is after plain loads and stores, or plain arithmetic, will not
// find them here, and has to walk the functions itself.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_RAREINSTRUCTIONS_H
#define PTX2SPV_TRANSFORMS_UTILS_RAREINSTRUCTIONS_H

#include "ptx2spv/Import/PTXCall.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace ptx2spv {

/// Whether \p I is one of these, on plain types: a branch, phi, select or
/// comparison; arithmetic other than division; a cast other than from float to
/// integer; a simple access or a one-index address, not of a boolean.
bool isCommon(llvm::Instruction &I);

class RareInstructions {
public:
  explicit RareInstructions(llvm::Module &M);

  /// The list of \p M as the running pass found it. What that pass has erased
  /// is still listed, so it must invalidate \p AM before it asks again.
  static const RareInstructions &of(llvm::Module &M,
                                    llvm::ModuleAnalysisManager &AM);

  /// The instructions that are not common, in order.
  llvm::ArrayRef<llvm::Instruction *> all() const { return Rare; }

  /// Those that \p Match.
  template <typename Predicate>
  llvm::SmallVector<llvm::Instruction *> select(Predicate Match) const {
    llvm::SmallVector<llvm::Instruction *> Selected;
    for (llvm::Instruction *I : Rare)
      if (Match(*I))
        Selected.push_back(I);
    return Selected;
  }

  /// The PTX calls, in order. A pass must ask before it erases anything.
  llvm::ArrayRef<PTXCall> ptxCalls() const;

private:
  std::vector<llvm::Instruction *> Rare;
  mutable std::optional<std::vector<PTXCall>> PTXCalls;
};

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_RAREINSTRUCTIONS_H
