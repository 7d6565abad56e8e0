//===- Findings.h - What the checker has found, in words --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_FINDINGS_H
#define PTX2SPV_LIB_RUNTIME_FINDINGS_H

#include "Output.h"
#include "ptx2spv/Runtime/Queue.h"

namespace ptx2spv::runtime {

struct CheckedLaunch {
  uint64_t Id = 0;
  const KernelInfo *Kernel = nullptr;
  Launch Shape;
  std::vector<KernelArg> Arguments;
};

struct Explanation {
  /// Whole lines.
  std::string Text;
  /// For the first mistake.
  Status Failure = Status::IllegalAddress;
};

/// Explains those of \p Found that are of \p Launch. With \p AreAll false, more
/// threads may have found the same.
Explanation explain(ContextState &Owner, const CheckedLaunch &Launch,
                    llvm::ArrayRef<Finding> Found, bool AreAll);

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_FINDINGS_H
