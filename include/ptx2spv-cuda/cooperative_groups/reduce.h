//===- reduce.h - Reductions and scans within a warp ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_COOPERATIVE_GROUPS_REDUCE_H
#define PTX2SPV_CUDA_COOPERATIVE_GROUPS_REDUCE_H

#pragma GCC system_header

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups {

#define __PTX2SPV_OPERATION(Name, Result)                                      \
  template <class _Tp> struct Name {                                           \
    __device__ _Tp operator()(_Tp __a, _Tp __b) const { return Result; }       \
  };
// clang-format off
__PTX2SPV_OPERATION(plus, __a + __b)
__PTX2SPV_OPERATION(less, __b < __a ? __b : __a)
__PTX2SPV_OPERATION(greater, __a < __b ? __b : __a)
__PTX2SPV_OPERATION(bit_and, __a & __b)
__PTX2SPV_OPERATION(bit_or, __a | __b)
__PTX2SPV_OPERATION(bit_xor, __a ^ __b)
// clang-format on
#undef __PTX2SPV_OPERATION

template <class _Group, class _Tp, class _Fn = plus<_Tp>>
__PTX2SPV_DEVICE _Tp inclusive_scan(const _Group &__group, _Tp __x,
                                    _Fn __combine = {}) {
  for (unsigned __step = 1; __step < __group.size(); __step *= 2) {
    _Tp __before = __group.shfl_up(__x, __step);
    if (__step <= __group.thread_rank())
      __x = __combine(__x, __before);
  }
  return __x;
}

template <class _Group, class _Tp, class _Fn = plus<_Tp>>
__PTX2SPV_DEVICE _Tp exclusive_scan(const _Group &__group, _Tp __x,
                                    _Fn __combine = {}) {
  _Tp __before = __group.shfl_up(inclusive_scan(__group, __x, __combine), 1);
  return __group.thread_rank() ? __before : _Tp();
}

template <unsigned _Size, class _Tp, class _Fn>
__PTX2SPV_DEVICE _Tp reduce(const thread_block_tile<_Size> &__tile, _Tp __x,
                            _Fn __combine) {
  for (unsigned __step = _Size / 2; __step; __step /= 2)
    __x = __combine(__x, __tile.shfl_xor(__x, __step));
  return __x;
}

template <class _Tp, class _Fn>
__PTX2SPV_DEVICE _Tp reduce(const coalesced_group &__group, _Tp __x,
                            _Fn __combine) {
  // The order decides how a sum rounds, and a whole warp has a tile's.
  if (__group.size() == 32)
    return reduce(thread_block_tile<32>(0, 1), __x, __combine);
  return __group.shfl(inclusive_scan(__group, __x, __combine),
                      __group.size() - 1);
}

} // namespace cooperative_groups

#endif

#endif // PTX2SPV_CUDA_COOPERATIVE_GROUPS_REDUCE_H
