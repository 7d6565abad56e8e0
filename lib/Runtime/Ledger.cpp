//===- Ledger.cpp - The memory that checked kernels may use ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ledger.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

void Ledger::add(const Entry &New) {
  if (!IsKept)
    return;
  std::scoped_lock Lock(Mutex);
  auto First = Entries.lower_bound(New.Start);
  if (First != Entries.begin() && std::prev(First)->second.holds(New.Start, 1))
    --First;
  auto Last = Entries.lower_bound(New.Start + New.Size);
  for (Address Start : make_first_range(make_range(First, Last)))
    Live.erase(Start);
  Entries.erase(First, Last);
  Live[New.Start] = &(Entries[New.Start] = New);
  ++Changes;
}

void Ledger::markFreed(Address Start, uint64_t LastLaunch) {
  std::scoped_lock Lock(Mutex);
  if (auto Found = Live.extract(Start)) {
    Found.mapped()->LastLaunch = LastLaunch;
    ++Changes;
  }
}

std::optional<Ledger::Entry> Ledger::nearest(Address At) const {
  std::scoped_lock Lock(Mutex);
  auto Next = Entries.upper_bound(At);
  if (Next == Entries.begin())
    return Entries.empty() ? std::nullopt : std::optional(Next->second);
  const Entry &Before = std::prev(Next)->second;
  return Next == Entries.end() || Before.holds(At, 0) ||
                 At - Before.Start - Before.Size < Next->first - At
             ? Before
             : Next->second;
}

std::optional<std::vector<device::Range>>
Ledger::changedSince(uint64_t &Version) const {
  std::scoped_lock Lock(Mutex);
  if (std::exchange(Version, Changes) == Changes)
    return std::nullopt;
  std::vector<device::Range> Ranges(1);
  for (const Entry *E : make_second_range(Live))
    Ranges.push_back({E->Start, E->Size, E->Is == Entry::Kind::Heap});
  return Ranges;
}
