//===- ShardPlan.h - Cutting a module into shards ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_SHARDPLAN_H
#define PTX2SPV_LIB_DRIVER_SHARDPLAN_H

#include "ptx2spv/Layout/ModulePart.h"

namespace ptx2spv {

/// The symbols that one shard starts from.
using Shard = std::vector<const LayoutSymbol *>;

struct ShardPlan {
  /// Runs of kernels, in the input's order. Empty if there is nothing to cut.
  std::vector<Shard> Kernels;
  /// Those that the host can reach, for the shard that has the variable kernel.
  Shard Variables;
};

/// The plan depends on the input alone.
ShardPlan planShards(const ModulePart &Whole);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_SHARDPLAN_H
