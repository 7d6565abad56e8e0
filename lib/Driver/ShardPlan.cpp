//===- ShardPlan.cpp - Where to cut a large module ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function that kernels of two shards call is translated in both. A shard
// grows until most of its work is its own, so that at worst doubles the total.
//
// Some decisions are taken once for a module: the numbers that stand for
// functions' addresses, the code that puts addresses into initialisers, and
// which of two symbols keeps their name. The kernels that depend on one are
// *tied*, and all go into the last shard.
//
//===----------------------------------------------------------------------===//

#include "ShardPlan.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace ptx2spv;

using SymbolSet = SetVector<const ptx::Symbol *>;

/// In instructions. Small enough for a shard's IR to stay in the cache, and
/// large enough for the cost of starting one not to show.
static constexpr uint64_t ShardSize = 3000;

static void forEachNamedBy(const ptx::Symbol &S,
                           function_ref<void(const ptx::Symbol *)> Visit) {
  if (const auto *F = dyn_cast<ptx::Function>(&S))
    for (const ptx::Symbol *Named : F->Mentions)
      Visit(&Named->resolved());
  else
    for (const ptx::Relocation &R : cast<ptx::Variable>(S).Relocations)
      Visit(&R.Target->resolved());
}

/// Null unless all the kernels that reach \p S must see the same one.
static const ptx::Variable *asModuleVariable(const ptx::Symbol *S) {
  const auto *V = dyn_cast<ptx::Variable>(S);
  return V && is_contained({ptx::Space::Global, ptx::Space::Const},
                           V->StateSpace)
             ? V
             : nullptr;
}

/// In the order that the importer meets them.
static SymbolSet reachedFrom(ArrayRef<const ptx::Symbol *> Roots) {
  SymbolSet Reached;
  size_t Next = 0;
  for (const ptx::Symbol *Root : Roots)
    for (Reached.insert(Root); Next != Reached.size(); ++Next)
      forEachNamedBy(*Reached[Next],
                     [&](const ptx::Symbol *Named) { Reached.insert(Named); });
  return Reached;
}

/// A symbol that loses its name gets that name and a number.
static StringRef stemOf(const ptx::Symbol &S) {
  return S.Name.rtrim("0123456789");
}

static StringSet<> findContestedStems(const SymbolSet &Reached) {
  StringSet<> Names, Stems;
  for (const ptx::Symbol *S : Reached)
    if (!Names.insert(S->Name).second)
      Stems.insert(stemOf(*S));
  return Stems;
}

/// Whether one caller's use of \p S can make another caller's parameter a
/// pointer, by the rule of the ABI.
static bool mayPassAddress(const ptx::Symbol &S) {
  const auto *F = dyn_cast<ptx::Function>(&S);
  auto IsWide = [](const ptx::Variable *V) { return V->Size == 8; };
  return F && any_of(F->Results, IsWide) && any_of(F->Parameters, IsWide);
}

static SymbolSet findTied(const SymbolSet &Reached) {
  SymbolSet Tied;
  StringSet<> Contested = findContestedStems(Reached);
  DenseMap<const ptx::Symbol *, SmallVector<const ptx::Symbol *, 1>> Users;
  for (const ptx::Symbol *S : Reached) {
    forEachNamedBy(
        *S, [&](const ptx::Symbol *Named) { Users[Named].push_back(S); });
    const auto *F = dyn_cast<ptx::Function>(S);
    const ptx::Variable *V = asModuleVariable(S);
    bool KeepsName = V || (F && F->IsKernel);
    if ((F && F->UsesFunctionAddress) || (V && !V->Relocations.empty()) ||
        (KeepsName && Contested.contains(stemOf(*S))))
      Tied.insert(S);
  }
  // Such a module gets the parameters that it would have whole; see abi.md.
  if (!Tied.empty())
    for (const ptx::Symbol *S : Reached)
      if (mayPassAddress(*S))
        Tied.insert(S);
  for (size_t Next = 0; Next != Tied.size(); ++Next)
    for (const ptx::Symbol *User : Users[Tied[Next]])
      Tied.insert(User);
  return Tied;
}

static uint64_t costOf(const ptx::Symbol &S) {
  if (const auto *F = dyn_cast<ptx::Function>(&S))
    return F->InstructionCount;
  return cast<ptx::Variable>(S).Bytes.size() / 16;
}

static std::vector<Shard> cutIntoRuns(ArrayRef<const ptx::Symbol *> Kernels) {
  std::vector<Shard> Runs;
  // One more than the index of the last run that reached each symbol.
  DenseMap<const ptx::Symbol *, size_t> ReachedIn;
  // The work of the current run: new, and done by an earlier one too.
  uint64_t Own = 0, Repeated = 0;
  for (const ptx::Symbol *Kernel : Kernels) {
    if (Runs.empty() || Own >= std::max(ShardSize, Repeated)) {
      Runs.emplace_back();
      Own = Repeated = 0;
    }
    Runs.back().push_back(Kernel);
    for (SmallVector<const ptx::Symbol *> Pending = {Kernel};
         !Pending.empty();) {
      const ptx::Symbol *S = Pending.pop_back_val();
      size_t Before = std::exchange(ReachedIn[S], Runs.size());
      if (Before == Runs.size())
        continue;
      (Before ? Repeated : Own) += costOf(*S);
      forEachNamedBy(
          *S, [&](const ptx::Symbol *Named) { Pending.push_back(Named); });
    }
  }
  return Runs;
}

ShardPlan ptx2spv::planShards(ArrayRef<const ptx::Symbol *> Roots) {
  SymbolSet Reached = reachedFrom(Roots);
  SymbolSet Tied = findTied(Reached);
  ShardPlan Plan;
  Shard Free, Last;
  for (bool WantsTied : {false, true})
    for (auto [Place, Root] : enumerate(Roots))
      if (isa<ptx::Function>(Root) && Tied.contains(Root) == WantsTied) {
        (WantsTied ? Last : Free).push_back(Root);
        Plan.KernelPlaces.push_back(Place);
      }

  Plan.Shards = cutIntoRuns(Free);
  if (Plan.Shards.size() < 2)
    return {};
  for (const ptx::Symbol *S : Reached)
    if (const ptx::Variable *V = asModuleVariable(S); V && !V->InFunction)
      Last.push_back(V);
  Plan.Shards.push_back(std::move(Last));
  return Plan;
}
