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
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace ptx2spv;

/// In instructions. Small enough for a shard's IR to stay in the cache, and
/// large enough for the cost of starting one not to show.
static constexpr uint64_t ShardSize = 3000;

namespace {
class Planner {
public:
  std::vector<Shard> run(ArrayRef<const ptx::Symbol *> Roots);

private:
  bool reach(const ptx::Symbol &Root);
  bool addVariable(const ptx::Variable &V);

  std::vector<Shard> Shards = {{}};
  Shard Variables;
  StringSet<> VariableNames;
  /// One more than the index of the last shard that reached each symbol.
  DenseMap<const ptx::Symbol *, size_t> ReachedIn;
  /// The work of the current shard: new, and done by an earlier one too.
  uint64_t Own = 0, Repeated = 0;
};
} // namespace

static uint64_t costOf(const ptx::Symbol &S) {
  if (const auto *F = dyn_cast<ptx::Function>(&S))
    return F->InstructionCount;
  return cast<ptx::Variable>(S).Bytes.size() / 16;
}

bool Planner::addVariable(const ptx::Variable &V) {
  if (V.StateSpace != ptx::Space::Global && V.StateSpace != ptx::Space::Const)
    return true;
  if (!V.InFunction)
    Variables.push_back(&V);
  // Addresses in initialisers are put in by one function for the whole module,
  // and shards know a variable by its name.
  return V.Relocations.empty() && VariableNames.insert(V.Name).second;
}

/// Adds what \p Root reaches to the current shard; false if it cannot be cut.
bool Planner::reach(const ptx::Symbol &Root) {
  SmallVector<const ptx::Symbol *> Pending = {&Root};
  while (!Pending.empty()) {
    const ptx::Symbol &S = Pending.pop_back_val()->resolved();
    size_t Before = std::exchange(ReachedIn[&S], Shards.size());
    if (Before == Shards.size())
      continue;
    (Before ? Repeated : Own) += costOf(S);

    if (const auto *V = dyn_cast<ptx::Variable>(&S)) {
      if (!Before && !addVariable(*V))
        return false;
      continue;
    }
    // Function addresses are numbered across the module.
    const auto &F = cast<ptx::Function>(S);
    if (F.TakesFunctionAddress)
      return false;
    append_range(Pending, F.Mentions);
  }
  return true;
}

std::vector<Shard> Planner::run(ArrayRef<const ptx::Symbol *> Roots) {
  for (const ptx::Symbol *Root : Roots) {
    if (isa<ptx::Function>(Root)) {
      if (Own >= std::max(ShardSize, Repeated)) {
        Shards.emplace_back();
        Own = Repeated = 0;
      }
      Shards.back().push_back(Root);
    }
    if (!reach(*Root))
      return {};
  }
  if (Shards.size() == 1)
    return {};
  Shards.push_back(std::move(Variables));
  return std::move(Shards);
}

std::vector<Shard> ptx2spv::planShards(ArrayRef<const ptx::Symbol *> Roots) {
  return Planner().run(Roots);
}
