//===- Census.h - The instructions worth a look -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most instructions are arithmetic, loads and branches on types that every
// device has, and most passes are after something else. One walk lists the
// rest, and serves each pass until one of them changes the module.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_CENSUS_H
#define PTX2SPV_TRANSFORMS_CENSUS_H

#include "ptx2spv/Import/PTXCall.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace ptx2spv {

/// An integer whose width is not 1, 8, 16, 32 or 64.
inline bool isOddInteger(llvm::Type *Ty) {
  if (!Ty->isIntegerTy())
    return false;
  unsigned Width = Ty->getIntegerBitWidth();
  return Width != 32 && Width != 64 && Width != 1 && Width != 16 && Width != 8;
}

/// The types that nearly all values have, and that no pass needs to look at.
inline bool isPlainType(llvm::Type *Ty) {
  if (Ty->isIntegerTy())
    return !isOddInteger(Ty);
  return Ty->isFloatTy() || Ty->isVoidTy() || Ty->isDoubleTy() ||
         Ty->isLabelTy() || Ty->isPointerTy();
}

/// Whether \p I is one of these, on plain types: a branch, phi, select or
/// comparison; arithmetic other than division; a cast other than from float to
/// integer; a simple access or a one-index address, not of a boolean.
bool isOrdinary(llvm::Instruction &I);

class Census {
public:
  explicit Census(llvm::Module &M);

  /// The census of \p M as the running pass found it. Whatever that pass has
  /// erased since is still listed.
  static const Census &of(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  /// The instructions that are not ordinary, in order.
  llvm::ArrayRef<llvm::Instruction *> notable() const { return Notable; }

  /// The notable instructions that \p Match.
  template <typename Predicate>
  llvm::SmallVector<llvm::Instruction *> select(Predicate Match) const {
    llvm::SmallVector<llvm::Instruction *> Selected;
    for (llvm::Instruction *I : Notable)
      if (Match(*I))
        Selected.push_back(I);
    return Selected;
  }

  /// The PTX calls, in order.
  llvm::ArrayRef<PTXCall> ptxCalls() const { return PTXCalls; }

private:
  std::vector<llvm::Instruction *> Notable;
  std::vector<PTXCall> PTXCalls;
};

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_CENSUS_H
