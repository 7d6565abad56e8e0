//===- Memory.h - Allocations of every kind ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_MEMORY_H
#define PTX2SPV_LIB_CUDADRIVER_MEMORY_H

#include "Context.h"

namespace ptx2spv::cuda {

/// A pool only counts, since the runtime reuses all memory.
class Pool : public Handled<Pool, CUmemoryPool, CUDA_ERROR_INVALID_VALUE> {
public:
  void take(uint64_t Bytes) { Most = std::max(Most, Used += Bytes); }

  uint64_t Used = 0, Most = 0, Limit = 0;
  uint64_t ReleaseThreshold = 0;
  std::map<CUmemPool_attribute, int> Forbids;
};

/// What a program has said about a page of managed memory.
struct PageHints {
  bool IsReadMostly = false;
  bool IsAccessedByHost = false, IsAccessedByDevice = false;
  CUmemLocation Preferred = {}, Prefetched = {};
};

class Allocation : public std::enable_shared_from_this<Allocation> {
public:
  enum Kind { OnDevice, Managed, Pinned, Registered };

  /// Memory that is the caller's until it is given to the program.
  static CUresult create(Kind K, size_t Bytes, std::shared_ptr<Allocation> &To);
  /// The allocation that \p At is in, or null.
  static std::shared_ptr<Allocation> find(Address At);
  static void freeAllOf(const Context &C);
  /// Gives back the memory that was freed without waiting, which may wait.
  static void reclaim();

  Allocation(Kind K, Address Start, size_t Size, runtime::Buffer Storage = {});
  Allocation(const Allocation &) = delete;
  ~Allocation();

  /// Keeps it until the program frees it.
  Address giveToProgram();
  bool isProgramsToFree() const { return Self != nullptr; }
  /// The caller must hold the object.
  void free();

  /// Otherwise it is ordinary memory of the host's.
  bool isBuffer() const { return Storage.address(); }
  bool isOnHost() const { return Is == Pinned || Is == Registered; }
  bool holds(Address At, uint64_t Bytes) const {
    return Bytes <= Size && At - Start <= Size - Bytes;
  }

  const Kind Is;
  const Address Start;
  const size_t Size;
  const uint64_t Id = nextId();
  runtime::Buffer Storage;
  unsigned Flags = 0;
  unsigned SynchronizesCopies = 0;
  /// Memory of a pool or a graph is in no context.
  CUcontext Owner = nullptr;
  std::shared_ptr<Pool> From;
  bool IsOfGraph = false;
  /// Each holds from its offset up to the next one.
  std::map<size_t, PageHints> Hints;

private:
  std::unique_ptr<void, decltype(&std::free)> Ordinary = {nullptr, std::free};
  std::shared_ptr<Allocation> Self;
};

inline Address addressOf(const void *Pointer) {
  return llvm::bit_cast<Address>(Pointer);
}
inline char *pointerTo(Address At) { return llvm::bit_cast<char *>(At); }

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_MEMORY_H
