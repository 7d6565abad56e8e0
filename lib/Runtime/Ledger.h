//===- Ledger.h - The memory that checked kernels may use -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_LEDGER_H
#define PTX2SPV_LIB_RUNTIME_LEDGER_H

#include "ptx2spv/DeviceLib/Checks.h"
#include "ptx2spv/Runtime/Context.h"
#include <map>
#include <mutex>

namespace ptx2spv::runtime {

/// It follows the program's calls, and so is ahead of the device: memory counts
/// as freed for the launches that are queued later. Many threads may use it at
/// once. Without the checker it stays empty.
class Ledger {
public:
  struct Entry {
    enum class Kind { Allocation, Variables, Heap };

    Address Start = 0;
    uint64_t Size = 0;
    Kind Is = Kind::Allocation;
    /// The number of the last launch that could use it.
    uint64_t LastLaunch = UINT64_MAX;

    bool isFreed() const { return LastLaunch != UINT64_MAX; }
    bool holds(Address At, uint64_t Bytes) const {
      return At - Start <= Size && Bytes <= Size - (At - Start);
    }
  };

  explicit Ledger(bool IsKept) : IsKept(IsKept) {}

  /// Replaces whatever it overlaps.
  void add(const Entry &New);
  /// The entry stays, to explain a later use, until its memory is reused.
  void markFreed(Address Start, uint64_t LastLaunch);

  /// The entry that holds \p At, or else the closest, if there is one.
  std::optional<Entry> nearest(Address At) const;
  /// The live ranges, as a device::RangeTable has them; or nothing if they are
  /// as they were at \p Version, which is brought up to date.
  std::optional<std::vector<device::Range>>
  changedSince(uint64_t &Version) const;

private:
  const bool IsKept;
  mutable std::mutex Mutex;
  std::map<Address, Entry> Entries;
  /// Those that are not freed, which may be few of them.
  std::map<Address, Entry *> Live;
  uint64_t Changes = 1;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_LEDGER_H
