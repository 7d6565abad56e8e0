//===- cooperative_groups.h - Groups of threads -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Grids, blocks, and groups within one warp.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_COOPERATIVE_GROUPS_H
#define PTX2SPV_CUDA_COOPERATIVE_GROUPS_H

#pragma GCC system_header

#include "cuda_runtime.h"

#ifdef __CUDA__

#define __PTX2SPV_MEMBER __device__ __PTX2SPV_INLINE

namespace cooperative_groups {

/// Any group: the block, or some lanes of this warp.
class thread_group {
public:
  __PTX2SPV_MEMBER unsigned num_threads() const {
    return __lanes ? __builtin_popcount(__lanes)
                   : blockDim.x * blockDim.y * blockDim.z;
  }
  __PTX2SPV_MEMBER unsigned size() const { return num_threads(); }
  __PTX2SPV_MEMBER unsigned thread_rank() const {
    return __lanes ? __builtin_popcount(__lanes & ((1u << __lane()) - 1))
                   : __rank_in_block();
  }
  __PTX2SPV_MEMBER void sync() const {
    if (__lanes)
      __syncwarp(__lanes);
    else
      __barrier_sync(0);
  }

  /// The lanes of this thread's tile, if the group is cut into tiles of
  /// \p __size, which is a power of two up to 32.
  __PTX2SPV_MEMBER unsigned __tile(unsigned __size) const {
    unsigned __first = thread_rank() & -__size;
    if (!__lanes) {
      unsigned __count = min(__size, num_threads() - __first);
      return ~0u >> (32 - __count) << __first % 32;
    }
    unsigned __from = __lanes, __past;
    for (unsigned __i = 0; __i != __first; ++__i)
      __from &= __from - 1;
    __past = __from;
    for (unsigned __i = 0; __i != __size; ++__i)
      __past &= __past - 1;
    return __from ^ __past;
  }

  __PTX2SPV_MEMBER explicit thread_group(unsigned __lanes) : __lanes(__lanes) {}

protected:
  static __PTX2SPV_MEMBER unsigned __rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static __PTX2SPV_MEMBER unsigned __lane() { return __rank_in_block() % 32; }

  /// Zero for the block.
  unsigned __lanes;
};

class thread_block : public thread_group {
public:
  static __PTX2SPV_MEMBER void sync() { __barrier_sync(0); }
  static __PTX2SPV_MEMBER unsigned thread_rank() { return __rank_in_block(); }
  static __PTX2SPV_MEMBER unsigned num_threads() {
    return blockDim.x * blockDim.y * blockDim.z;
  }
  static __PTX2SPV_MEMBER unsigned size() { return num_threads(); }
  static __PTX2SPV_MEMBER dim3 group_index() {
    return {blockIdx.x, blockIdx.y, blockIdx.z};
  }
  static __PTX2SPV_MEMBER dim3 thread_index() {
    return {threadIdx.x, threadIdx.y, threadIdx.z};
  }
  static __PTX2SPV_MEMBER dim3 dim_threads() {
    return {blockDim.x, blockDim.y, blockDim.z};
  }
  static __PTX2SPV_MEMBER dim3 group_dim() { return dim_threads(); }

private:
  __PTX2SPV_MEMBER thread_block() : thread_group(0) {}
  friend __device__ thread_block this_thread_block();
};

__PTX2SPV_MEMBER thread_block this_thread_block() { return {}; }

class grid_group {
  typedef unsigned long long _Count;

public:
  static __PTX2SPV_MEMBER dim3 dim_blocks() {
    return {gridDim.x, gridDim.y, gridDim.z};
  }
  static __PTX2SPV_MEMBER dim3 group_dim() { return dim_blocks(); }
  static __PTX2SPV_MEMBER dim3 block_index() {
    return thread_block::group_index();
  }
  static __PTX2SPV_MEMBER _Count num_blocks() {
    return _Count(gridDim.x) * gridDim.y * gridDim.z;
  }
  static __PTX2SPV_MEMBER _Count block_rank() {
    return (_Count(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x +
           blockIdx.x;
  }
  static __PTX2SPV_MEMBER _Count num_threads() {
    return num_blocks() * thread_block::size();
  }
  static __PTX2SPV_MEMBER _Count size() { return num_threads(); }
  static __PTX2SPV_MEMBER _Count thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  /// Whether the launch was cooperative.
  static __PTX2SPV_MEMBER bool is_valid() { return __workspace(); }
  /// The arrivals of all blocks add up to a change of the counter's top bit.
  static __PTX2SPV_MEMBER void sync() {
    if (!is_valid())
      __trap();
    thread_block::sync();
    if (thread_block::thread_rank() == 0) {
      volatile unsigned *__counter = (unsigned *)__workspace() + 1;
      unsigned __share = block_rank() ? 1 : 0x80000001u - num_blocks();
      __threadfence();
      unsigned __before = atomicAdd((unsigned *)__counter, __share);
      while (int(*__counter ^ __before) >= 0)
        ;
      __threadfence();
    }
    thread_block::sync();
  }

private:
  static __PTX2SPV_MEMBER _Count __workspace() {
    unsigned __high, __low;
    asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;"
        : "=r"(__high), "=r"(__low));
    return _Count(__high) << 32 | __low;
  }
};

__PTX2SPV_MEMBER grid_group this_grid() { return {}; }

/// Some lanes of this warp. Its masks and shuffles count by rank.
class coalesced_group : public thread_group {
public:
  __PTX2SPV_MEMBER coalesced_group(unsigned __lanes, unsigned __place = 0,
                                   unsigned __siblings = 1)
      : thread_group(__lanes), __place(__place), __siblings(__siblings) {
    __builtin_assume(__lanes != 0);
  }

  __PTX2SPV_MEMBER unsigned meta_group_rank() const { return __place; }
  __PTX2SPV_MEMBER unsigned meta_group_size() const { return __siblings; }

  template <class _Tp> __PTX2SPV_MEMBER _Tp shfl(_Tp __x, int __rank) const {
    int __source = __fns(__lanes, 0, __rank % size() + 1);
    return __ptx2spv::__map_words(__x, [&](int __word) {
      return __shfl_sync(__lanes, __word, __source);
    });
  }
  template <class _Tp>
  __PTX2SPV_MEMBER _Tp shfl_up(_Tp __x, unsigned __delta) const {
    unsigned __rank = thread_rank();
    return shfl(__x, __delta <= __rank ? __rank - __delta : __rank);
  }
  template <class _Tp>
  __PTX2SPV_MEMBER _Tp shfl_down(_Tp __x, unsigned __delta) const {
    unsigned __rank = thread_rank();
    return shfl(__x, __delta < size() - __rank ? __rank + __delta : __rank);
  }

  __PTX2SPV_MEMBER int any(int __test) const {
    return __any_sync(__lanes, __test);
  }
  __PTX2SPV_MEMBER int all(int __test) const {
    return __all_sync(__lanes, __test);
  }
  __PTX2SPV_MEMBER unsigned ballot(int __test) const {
    return __to_ranks(__ballot_sync(__lanes, __test));
  }
  template <class _Tp> __PTX2SPV_MEMBER unsigned match_any(_Tp __x) const {
    return __to_ranks(__match_any_sync(__lanes, __x));
  }
  template <class _Tp>
  __PTX2SPV_MEMBER unsigned match_all(_Tp __x, int &__same) const {
    return __to_ranks(__match_all_sync(__lanes, __x, &__same));
  }

  __PTX2SPV_MEMBER unsigned __mask() const { return __lanes; }

private:
  __PTX2SPV_MEMBER unsigned __to_ranks(unsigned __chosen) const {
    unsigned __ranks = 0, __bit = 1;
    for (unsigned __left = __lanes; __left; __left &= __left - 1, __bit <<= 1)
      if (__chosen & __left & -__left)
        __ranks |= __bit;
    return __ranks;
  }

  unsigned __place, __siblings;
};

__PTX2SPV_MEMBER coalesced_group coalesced_threads() { return __activemask(); }

template <unsigned _Size, class _Parent = void>
class thread_block_tile : public thread_block_tile<_Size> {
public:
  using thread_block_tile<_Size>::thread_block_tile;
};

template <unsigned _Size>
class thread_block_tile<_Size, void> : public coalesced_group {
  static_assert(_Size && _Size <= 32 && !(_Size & (_Size - 1)),
                "ptx-cc has tiles of 1, 2, 4, 8, 16 and 32 threads");

public:
  __PTX2SPV_MEMBER thread_block_tile(unsigned __place, unsigned __siblings)
      : coalesced_group(~0u >> (32 - _Size) << __first_lane(), __place,
                        __siblings) {}

  static __PTX2SPV_MEMBER constexpr unsigned num_threads() { return _Size; }
  static __PTX2SPV_MEMBER constexpr unsigned size() { return _Size; }
  static __PTX2SPV_MEMBER unsigned thread_rank() { return __lane() % _Size; }

#define __PTX2SPV_TILE_SHUFFLE(Name, Lane)                                     \
  template <class _Tp> __PTX2SPV_MEMBER _Tp Name(_Tp __x, Lane __by) const {   \
    return __ptx2spv::__map_words(__x, [&](int __word) {                       \
      return __##Name##_sync(__lanes, __word, __by, _Size);                    \
    });                                                                        \
  }
  __PTX2SPV_TILE_SHUFFLE(shfl, int)
  __PTX2SPV_TILE_SHUFFLE(shfl_up, unsigned)
  __PTX2SPV_TILE_SHUFFLE(shfl_down, unsigned)
  __PTX2SPV_TILE_SHUFFLE(shfl_xor, unsigned)
#undef __PTX2SPV_TILE_SHUFFLE

  __PTX2SPV_MEMBER unsigned ballot(int __test) const {
    return (__ballot_sync(__lanes, __test) & __lanes) >> __first_lane();
  }

private:
  static __PTX2SPV_MEMBER unsigned __first_lane() { return __lane() & -_Size; }
};

__PTX2SPV_MEMBER thread_block_tile<1> this_thread() { return {0, 1}; }

template <unsigned _Size, class _Parent>
__PTX2SPV_MEMBER thread_block_tile<_Size, _Parent>
tiled_partition(const _Parent &__parent) {
  static_assert(!__is_same(_Parent, coalesced_group) &&
                    !__is_same(_Parent, thread_group),
                "only a block or a tile has tiles of a fixed size");
  return {unsigned(__parent.thread_rank() / _Size),
          unsigned((__parent.size() + _Size - 1) / _Size)};
}

__PTX2SPV_MEMBER coalesced_group tiled_partition(const thread_group &__parent,
                                                 unsigned __size) {
  if (!__size || __size > 32 || __size & (__size - 1))
    __trap();
  return {__parent.__tile(__size), __parent.thread_rank() / __size,
          (__parent.size() + __size - 1) / __size};
}

__PTX2SPV_MEMBER coalesced_group
binary_partition(const coalesced_group &__parent, bool __side) {
  unsigned __lanes = __parent.__mask();
  unsigned __chosen = __ballot_sync(__lanes, __side) & __lanes;
  if (!__chosen || __chosen == __lanes)
    return __lanes;
  return {__side ? __chosen : __lanes ^ __chosen, __side, 2};
}

template <class _Label>
__PTX2SPV_MEMBER coalesced_group
labeled_partition(const coalesced_group &__parent, _Label __label) {
  unsigned __lanes = __match_any_sync(__parent.__mask(), __label);
  unsigned __leader = __lanes & -__lanes;
  unsigned __leaders =
      __parent.__mask() &
      __ballot_sync(__parent.__mask(),
                    __leader == 1u << thread_block::thread_rank() % 32);
  return {__lanes, unsigned(__builtin_popcount(__leaders & (__leader - 1))),
          unsigned(__builtin_popcount(__leaders))};
}

template <class _Group> __PTX2SPV_MEMBER void sync(const _Group &__group) {
  __group.sync();
}

} // namespace cooperative_groups

#undef __PTX2SPV_MEMBER

#endif

#endif // PTX2SPV_CUDA_COOPERATIVE_GROUPS_H
