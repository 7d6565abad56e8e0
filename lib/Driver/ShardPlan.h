//===- ShardPlan.h - Where to cut a large module ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_SHARDPLAN_H
#define PTX2SPV_LIB_DRIVER_SHARDPLAN_H

#include "ptx2spv/Syntax/AST.h"

namespace ptx2spv {

/// The symbols that one shard starts from.
using Shard = std::vector<const ptx::Symbol *>;

struct ShardPlan {
  /// Runs of kernels. The last shard has the variables, and the kernels that
  /// must be lowered together with them. Empty if there is nothing to cut.
  std::vector<Shard> Shards;
  /// For each kernel of those in turn, its place among the input's.
  std::vector<size_t> KernelPlaces;
};

/// Divides \p Roots, which are kernels and then variables. The plan depends on
/// the input alone.
ShardPlan planShards(llvm::ArrayRef<const ptx::Symbol *> Roots);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_SHARDPLAN_H
