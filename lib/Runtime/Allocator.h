//===- Allocator.h - Many buffers in a few slabs ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A launch must name every allocation that its kernel may reach, and drivers
// spend time on each. So buffers are cut from slabs, each a quarter as large as
// all the others together, and there are never more than a few dozen.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_ALLOCATOR_H
#define PTX2SPV_LIB_RUNTIME_ALLOCATOR_H

#include "Memory.h"
#include <atomic>
#include <deque>
#include <map>
#include <set>
#include <shared_mutex>

namespace ptx2spv::runtime {

/// Many threads may use it at once.
class Allocator {
public:
  /// What cudaMalloc promises, and kernels rely on.
  static constexpr uint64_t Alignment = 256;

  /// Arranges for a call once the launches that are queued are done.
  using Deferrer = std::function<void(std::function<void()>)>;

  /// What keeps a stray access from reaching another buffer.
  struct Spacing {
    /// Left unused around each buffer. It is a multiple of Alignment.
    uint64_t Margin = 0;
    /// So much freed memory waits its turn to be reused.
    uint64_t RestingBytes = 0;
  };

  /// Unless \p Shares, each buffer starts a slab of its own.
  Allocator(Memory &Driver, bool Shares, Spacing Apart, Deferrer AfterLaunches)
      : Driver(Driver), Shares(Shares), Apart(Apart),
        AfterLaunches(std::move(AfterLaunches)) {}
  Allocator(const Allocator &) = delete;
  ~Allocator();

  llvm::Expected<Address> allocate(uint64_t Bytes, Access By);
  void release(Address Start);
  uint64_t liveBytes() const { return LiveBytes; }

  /// Nothing unless \p At is in a slab, as the end of each buffer is.
  std::optional<Place> locate(Address At) const;
  /// Fails unless all of the bytes are in one buffer.
  llvm::Expected<Place> locate(Address At, uint64_t Bytes) const;

  /// Lets \p K reach every slab, and keeps them all while it \p Launches.
  /// \p Version is that of the list that it has.
  llvm::Error exposeTo(cl_kernel K, uint64_t &Version,
                       llvm::function_ref<llvm::Error()> Launches) const;

private:
  struct Held {
    Slab Whole;
    Access By;
    size_t Buffers = 0;
  };
  using Stretches = std::map<Address, uint64_t>;

  uint64_t roomFor(uint64_t Bytes) const;
  Address firstPlaceIn(Address SlabStart) const;
  void wakeResting(uint64_t Kept, std::unique_lock<std::shared_mutex> &Lock);
  void makeFree(Address Start, uint64_t Room,
                std::unique_lock<std::shared_mutex> &Lock);
  bool grow(uint64_t Bytes, Access By);
  std::set<std::pair<uint64_t, Address>> &gapsBeside(Address At);
  void addFree(Address Start, uint64_t Bytes);
  uint64_t takeFree(Address Start);
  void releaseSlab(Address Start, std::unique_lock<std::shared_mutex> &Lock);

  Memory &Driver;
  bool Shares;
  Spacing Apart;
  Deferrer AfterLaunches;
  mutable std::shared_mutex Mutex;
  std::map<Address, Held> Slabs;
  uint64_t SlabBytes = 0;
  uint64_t SlabsVersion = 0;
  /// An empty slab that is kept, since the next buffer would need another.
  Address Spare = 0;
  /// The sizes of buffers as they were asked for, and of the gaps.
  Stretches Live, Free;
  std::atomic<uint64_t> LiveBytes = 0;
  /// The start and the room of each, oldest first.
  std::deque<std::pair<Address, uint64_t>> Resting;
  uint64_t RestingBytes = 0;
  std::map<Access, std::set<std::pair<uint64_t, Address>>> FreeBySize;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_ALLOCATOR_H
