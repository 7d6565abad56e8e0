//===- LowHalves.h - 64-bit arithmetic redone in 32 bits --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_LOWHALVES_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_LOWHALVES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace ptx2spv {

/// Computes the low 32 bits of a function's integers, each once, with 32-bit
/// operations as far as that is exact.
class LowHalves {
public:
  /// What depends only on parameters is computed just after \p Start.
  LowHalves(llvm::Function &F, llvm::Value &Start) : F(F), Start(Start) {}

  llvm::Value *of(llvm::Value *V, unsigned Depth = 0);

private:
  llvm::Function &F;
  llvm::Value &Start;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Known;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_LOWHALVES_H
