//===- ShardPlan.h - Where to cut a large module ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_SHARDPLAN_H
#define PTX2SPV_LIB_DRIVER_SHARDPLAN_H

#include "Input.h"

namespace ptx2spv {

/// Divides \p Roots into runs of kernels, and then their variables. The plan
/// depends on the input alone. It is empty if the input is small, or if some
/// decision of the lowering needs to see all of it.
std::vector<Shard> planShards(llvm::ArrayRef<const ptx::Symbol *> Roots);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_SHARDPLAN_H
