//===- threads.h - Built-in variables and warp intrinsics -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_THREADS_H
#define PTX2SPV_CUDA_DETAIL_THREADS_H

#include "../vector_types.h"

// Clang declares these conversions, before the types are complete.
#define __PTX2SPV_CONVERSIONS(Name)                                            \
  __device__ inline __cuda_builtin_##Name##_t::operator dim3() const {         \
    return {x, y, z};                                                          \
  }                                                                            \
  __device__ inline __cuda_builtin_##Name##_t::operator uint3() const {        \
    return {x, y, z};                                                          \
  }
__PTX2SPV_CONVERSIONS(threadIdx)
__PTX2SPV_CONVERSIONS(blockIdx)
__PTX2SPV_CONVERSIONS(blockDim)
__PTX2SPV_CONVERSIONS(gridDim)
#undef __PTX2SPV_CONVERSIONS

__PTX2SPV_DEVICE void __syncwarp(unsigned __mask = ~0u) {
  __nvvm_bar_warp_sync(__mask);
}
__PTX2SPV_DEVICE void __barrier_sync(unsigned __barrier) {
  __nvvm_barrier_sync(__barrier);
}
__PTX2SPV_DEVICE void __barrier_sync_count(unsigned __barrier,
                                           unsigned __threads) {
  __nvvm_barrier_sync_cnt(__barrier, __threads);
}
__PTX2SPV_DEVICE void __nanosleep(unsigned __nanoseconds) {
  __asm__ volatile("nanosleep.u32 %0;" : : "r"(__nanoseconds));
}
__PTX2SPV_DEVICE unsigned __activemask() { return __nvvm_activemask(); }

#define __PTX2SPV_VOTE(Result, Name)                                           \
  __PTX2SPV_DEVICE Result __##Name##_sync(unsigned __mask, int __predicate) {  \
    return __nvvm_vote_##Name##_sync(__mask, __predicate);                     \
  }
__PTX2SPV_VOTE(int, all)
__PTX2SPV_VOTE(int, any)
__PTX2SPV_VOTE(int, uni)
__PTX2SPV_VOTE(unsigned, ballot)
#undef __PTX2SPV_VOTE

namespace __ptx2spv {
/// Gives \p __value with \p __change applied to each 32 bits of it.
template <class _Tp, class _Fn>
__PTX2SPV_DEVICE _Tp __map_words(_Tp __value, _Fn __change) {
  int __words[(sizeof(_Tp) + 3) / 4] = {};
  __builtin_memcpy(__words, &__value, sizeof(_Tp));
#pragma unroll
  for (int &__word : __words)
    __word = __change(__word);
  __builtin_memcpy((void *)&__value, __words, sizeof(_Tp));
  return __value;
}
} // namespace __ptx2spv

// The last operand of shfl holds the bits of a lane that name its segment, and
// the lane of the segment past which nothing is read.
#define __PTX2SPV_SHUFFLE(T, Name, Mode, Lane, Bound)                          \
  __PTX2SPV_DEVICE T Name(unsigned __mask, T __value, Lane __lane,             \
                          int __width = 32) {                                  \
    return __ptx2spv::__map_words(__value, [=](int __word) {                   \
      return __nvvm_shfl_sync_##Mode##_i32(__mask, __word, __lane,             \
                                           (32 - __width) << 8 | Bound);       \
    });                                                                        \
  }
#define __PTX2SPV_SHUFFLES(T)                                                  \
  __PTX2SPV_SHUFFLE(T, __shfl_sync, idx, int, 31)                              \
  __PTX2SPV_SHUFFLE(T, __shfl_up_sync, up, unsigned, 0)                        \
  __PTX2SPV_SHUFFLE(T, __shfl_down_sync, down, unsigned, 31)                   \
  __PTX2SPV_SHUFFLE(T, __shfl_xor_sync, bfly, int, 31)

#define __PTX2SPV_MATCHES(T, Bits, Word)                                       \
  __PTX2SPV_DEVICE unsigned __match_any_sync(unsigned __mask, T __value) {     \
    return __nvvm_match_any_sync_i##Bits(__mask,                               \
                                         __builtin_bit_cast(Word, __value));   \
  }                                                                            \
  __PTX2SPV_DEVICE unsigned __match_all_sync(unsigned __mask, T __value,       \
                                             int *__same) {                    \
    return __nvvm_match_all_sync_i##Bits##p(                                   \
        __mask, __builtin_bit_cast(Word, __value), __same);                    \
  }

#define __PTX2SPV_EXCHANGES(T, Bits, Word)                                     \
  __PTX2SPV_SHUFFLES(T) __PTX2SPV_MATCHES(T, Bits, Word)
__PTX2SPV_EXCHANGES(int, 32, int)
__PTX2SPV_EXCHANGES(unsigned, 32, int)
__PTX2SPV_EXCHANGES(float, 32, int)
__PTX2SPV_EXCHANGES(long, 64, long)
__PTX2SPV_EXCHANGES(unsigned long, 64, long)
__PTX2SPV_EXCHANGES(long long, 64, long)
__PTX2SPV_EXCHANGES(unsigned long long, 64, long)
__PTX2SPV_EXCHANGES(double, 64, long)
#undef __PTX2SPV_EXCHANGES
#undef __PTX2SPV_MATCHES

#define __PTX2SPV_REDUCE(T, Name, Builtin)                                     \
  __PTX2SPV_DEVICE T __reduce_##Name##_sync(unsigned __mask, T __value) {      \
    return __nvvm_redux_sync_##Builtin(__value, __mask);                       \
  }
__PTX2SPV_REDUCE(int, add, add)
__PTX2SPV_REDUCE(int, min, min)
__PTX2SPV_REDUCE(int, max, max)
__PTX2SPV_REDUCE(unsigned, add, add)
__PTX2SPV_REDUCE(unsigned, min, umin)
__PTX2SPV_REDUCE(unsigned, max, umax)
__PTX2SPV_REDUCE(unsigned, and, and)
__PTX2SPV_REDUCE(unsigned, or, or)
__PTX2SPV_REDUCE(unsigned, xor, xor)
#undef __PTX2SPV_REDUCE

#endif // PTX2SPV_CUDA_DETAIL_THREADS_H
