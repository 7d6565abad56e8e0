//===- Whereabouts.h - What is at an address, in words ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_WHEREABOUTS_H
#define PTX2SPV_LIB_RUNTIME_WHEREABOUTS_H

#include "Findings.h"
#include "Ledger.h"

namespace ptx2spv::runtime {

/// An address, by the object that it is in or near.
struct Whereabouts {
  /// Such as "a 40-byte allocation"; or without a Size, the whole description.
  std::string Object;
  std::optional<uint64_t> Size;
  int64_t Offset = 0;
  bool IsFreed = false;
  /// As much of it as is known, which is at least its alignment.
  uint64_t Address = 0;
  /// A further line for the report, or nothing.
  std::string Note;

  bool holds(uint64_t Bytes) const;
  /// Such as "just past the end of a 40-byte allocation".
  std::string describe(uint64_t Bytes) const;
};

/// The memory as one launch saw it.
class MemoryMap {
public:
  MemoryMap(ContextState &Owner, const CheckedLaunch &Launch)
      : Owner(Owner), Launch(Launch) {}

  Whereabouts ofOffset(const CheckedObject &Object, int64_t Offset);
  /// \p At is a generic address.
  Whereabouts ofAddress(Address At);
  /// \p Place is among the shared variables, as a race gives it.
  Whereabouts ofPlace(uint64_t Place);

private:
  Whereabouts relativeTo(const Ledger::Entry &Near, Address At);
  Whereabouts inHeap(const Ledger::Entry &Heap, Address At);
  std::string findParameter(Address Start, uint64_t Size) const;

  ContextState &Owner;
  const CheckedLaunch &Launch;
  /// By the start of their heap.
  std::map<Address, std::vector<uint8_t>> Marks;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_WHEREABOUTS_H
