//===- CheckedLaunches.h - The checker's part of a queue --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_CHECKEDLAUNCHES_H
#define PTX2SPV_LIB_RUNTIME_CHECKEDLAUNCHES_H

#include "Findings.h"
#include "KernelState.h"

namespace ptx2spv::runtime {

/// Whether the checker may take each pointer among \p Arguments to stay within
/// one allocation. See CheckOptions::PointsToStarts.
bool pointsToStarts(const ContextState &Owner, const KernelInfo &Kernel,
                    llvm::ArrayRef<KernelArg> Arguments);

/// The launches of one queue whose findings have not been read.
class CheckedLaunches {
public:
  /// Notes a launch of \p V, and gives it what its checks need.
  llvm::Error add(const Context &Owner, std::shared_ptr<KernelState> Kernel,
                  const Variant &V, const Launch &Shape,
                  llvm::ArrayRef<KernelArg> Arguments, LaunchExtras &Extras);

  /// Reports those of \p Found that are of the first launch among them, since
  /// the rest may only follow from those. Gives the status that they stand for.
  /// With \p AreAll false, more were lost.
  Status report(ContextState &Owner, llvm::ArrayRef<Finding> Found,
                bool AreAll) const;
  void clear() { Pending.clear(); }

private:
  llvm::Error updateTable(const Context &Owner);

  struct Noted {
    CheckedLaunch Launch;
    /// This keeps the launch's KernelInfo alive.
    std::shared_ptr<KernelState> Kernel;
  };
  std::vector<Noted> Pending;
  Buffer Table;
  uint64_t TableVersion = 0;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_CHECKEDLAUNCHES_H
