//===- Sites.h - The accesses that a kernel may report ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_SITES_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_SITES_H

#include "Accesses.h"
#include "ptx2spv/Support/Checks.h"

namespace ptx2spv::checks {

/// The sites of one kernel.
class Sites {
public:
  /// With \p IsAwaited, other threads may loop until they see the status.
  Sites(CheckInfo &Info, bool IsAwaited)
      : All(Info.Sites), IsAwaited(IsAwaited) {}

  /// Gives the number of a new site. It has no object.
  uint32_t add(const Access &A);
  CheckSite &operator[](uint32_t Number) { return All[Number]; }

  /// If \p Condition holds, the thread reports the i64s \p What and \p Where,
  /// and exits. \p B stays at its instruction.
  void stopIf(llvm::IRBuilderBase &B, llvm::Value *Condition, llvm::Value *What,
              llvm::Value *Where);

private:
  std::vector<CheckSite> &All;
  bool IsAwaited;
  llvm::DenseMap<llvm::Function *, llvm::Value *> LaunchIds;
};

/// \p Object is one that an Origin may have.
CheckedObject describeObject(const llvm::Value &Object);

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_SITES_H
