//===- Skips.h - Leaving out an access, without an exit ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_SKIPS_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_SKIPS_H

#include "Sites.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"

namespace ptx2spv::checks {

/// Lets a thread that fails a check go on, and report at its end.
class Skips {
public:
  /// Whether that is safe for this kernel, and better than exits.
  static bool suit(const KernelFunctions &Own);

  explicit Skips(llvm::Function &Kernel);

  /// Like Sites::stopIf(), but it only leaves out \p Accesses, which then give
  /// 0.
  void skipIf(llvm::IRBuilderBase &B, llvm::Value *Condition, llvm::Value *What,
              llvm::Value *Where, llvm::ArrayRef<llvm::Instruction *> Accesses);
  void finish(Sites &Table);

private:
  llvm::Function &Kernel;
  /// Of the thread's first mistake.
  llvm::AllocaInst *FirstWhat, *FirstWhere;
};

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_SKIPS_H
