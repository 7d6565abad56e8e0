//===- ChildProcess.h - Work that may crash or never end --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_CHILDPROCESS_H
#define PTX2SPV_SUPPORT_CHILDPROCESS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace ptx2spv {

struct ChildLimits {
  /// Resident memory, besides what the parent has.
  uint64_t Bytes;
  /// CPU time.
  uint64_t Seconds;
};

/// Runs \p Work in a copy of this process, and gives what it writes. If it
/// crashes, exits or passes a limit, the error says so, as the rest of a
/// sentence about the work. \p Work must not wait for anything.
llvm::Expected<std::string>
runInChild(llvm::function_ref<void(llvm::raw_ostream &)> Work,
           ChildLimits Limits);

/// In a child, counts its CPU time afresh. Elsewhere, does nothing.
void renewChildTime();

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_CHILDPROCESS_H
