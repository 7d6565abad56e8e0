//===- ShardPlan.cpp - Where to cut a large module ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function that kernels of two shards call is translated in both. A shard
// grows until most of its work is its own, so that at worst doubles the total.
//
//===----------------------------------------------------------------------===//

#include "ShardPlan.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using namespace ptx2spv;

/// In instructions. Small enough for a shard's IR to stay in the cache, and
/// large enough for the cost of starting one not to show.
static constexpr uint64_t ShardSize = 3000;

static std::vector<Shard> cutIntoRuns(ArrayRef<const LayoutSymbol *> Kernels) {
  std::vector<Shard> Runs;
  // One more than the index of the last run that reached each symbol.
  DenseMap<const LayoutSymbol *, size_t> ReachedIn;
  // The work of the current run: new, and done by an earlier one too.
  uint64_t Own = 0, Repeated = 0;
  for (const LayoutSymbol *Kernel : Kernels) {
    if (Runs.empty() || Own >= std::max(ShardSize, Repeated)) {
      Runs.emplace_back();
      Own = Repeated = 0;
    }
    Runs.back().push_back(Kernel);
    for (SmallVector<const LayoutSymbol *> Pending = {Kernel};
         !Pending.empty();) {
      const LayoutSymbol *S = Pending.pop_back_val();
      size_t Before = std::exchange(ReachedIn[S], Runs.size());
      if (Before == Runs.size())
        continue;
      (Before ? Repeated : Own) += S->Cost;
      append_range(Pending, S->Needs);
    }
  }
  return Runs;
}

ShardPlan ptx2spv::planShards(const ModulePart &Whole) {
  ShardPlan Plan{cutIntoRuns(Whole.roots().take_while(
      [](const LayoutSymbol *S) { return S->isKernel(); }))};
  if (Plan.Kernels.size() < 2)
    return {};
  copy_if(Whole.members(), std::back_inserter(Plan.Variables),
          [](const LayoutSymbol *S) { return S->Index.has_value(); });
  return Plan;
}
