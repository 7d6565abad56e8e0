//===- memory.h - Cache hints and address spaces ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_MEMORY_H
#define PTX2SPV_CUDA_DETAIL_MEMORY_H

#include "../host_defines.h"
#include <stddef.h>

// OpenCL has no cache hints. But programs use those that pass by the L1 cache
// to see other blocks' stores, so these are not left to the optimiser.
namespace __ptx2spv {
template <class _Tp> struct __identity {
  typedef _Tp type;
};

template <size_t _Size> struct __word;
template <> struct __word<1> : __identity<unsigned char> {};
template <> struct __word<2> : __identity<unsigned short> {};
template <> struct __word<4> : __identity<unsigned> {};
template <> struct __word<8> : __identity<unsigned long long> {};

/// A _Tp as the widest integers that its alignment allows.
template <class _Tp> struct __words {
  typedef typename __word<(alignof(_Tp) < 8 ? alignof(_Tp) : 8)>::type
      __attribute__((may_alias)) _Word;
  static constexpr size_t __count = sizeof(_Tp) / sizeof(_Word);
  _Word __at[__count];
};

template <class _Tp> __PTX2SPV_DEVICE _Tp __load_fresh(const _Tp *__address) {
  __words<_Tp> __value;
  for (size_t __i = 0; __i != __value.__count; ++__i)
    __value.__at[__i] =
        ((const volatile typename __words<_Tp>::_Word *)__address)[__i];
  return __builtin_bit_cast(_Tp, __value);
}

template <class _Tp>
__PTX2SPV_DEVICE void __store_now(_Tp *__address, _Tp __x) {
  auto __value = __builtin_bit_cast(__words<_Tp>, __x);
  for (size_t __i = 0; __i != __value.__count; ++__i)
    ((volatile typename __words<_Tp>::_Word *)__address)[__i] =
        __value.__at[__i];
}
} // namespace __ptx2spv

#define __PTX2SPV_LOAD(Name, Value)                                            \
  template <class _Tp> __PTX2SPV_DEVICE _Tp Name(const _Tp *__address) {       \
    return Value;                                                              \
  }
__PTX2SPV_LOAD(__ldg, *__address)
__PTX2SPV_LOAD(__ldca, *__address)
__PTX2SPV_LOAD(__ldcs, *__address)
__PTX2SPV_LOAD(__ldlu, *__address)
__PTX2SPV_LOAD(__ldcg, __ptx2spv::__load_fresh(__address))
__PTX2SPV_LOAD(__ldcv, __ptx2spv::__load_fresh(__address))
#undef __PTX2SPV_LOAD

#define __PTX2SPV_STORE(Name, Statement)                                       \
  template <class _Tp>                                                         \
  __PTX2SPV_DEVICE void Name(_Tp *__address,                                   \
                             typename __ptx2spv::__identity<_Tp>::type __x) {  \
    Statement;                                                                 \
  }
__PTX2SPV_STORE(__stwb, *__address = __x)
__PTX2SPV_STORE(__stcs, *__address = __x)
__PTX2SPV_STORE(__stcg, __ptx2spv::__store_now(__address, __x))
__PTX2SPV_STORE(__stwt, __ptx2spv::__store_now(__address, __x))
#undef __PTX2SPV_STORE

#define __PTX2SPV_SPACE(Test, Name, Builtin, Number)                           \
  __PTX2SPV_DEVICE unsigned Test(const void *__pointer) {                      \
    return __nvvm_isspacep_##Builtin(__pointer);                               \
  }                                                                            \
  __PTX2SPV_DEVICE size_t __cvta_generic_to_##Name(const void *__pointer) {    \
    return (size_t)(const                                                      \
                    __attribute__((address_space(Number))) void *)__pointer;   \
  }                                                                            \
  __PTX2SPV_DEVICE void *__cvta_##Name##_to_generic(size_t __address) {        \
    return (void *)(__attribute__((address_space(Number))) void *)__address;   \
  }
__PTX2SPV_SPACE(__isGlobal, global, global, 1)
__PTX2SPV_SPACE(__isShared, shared, shared, 3)
__PTX2SPV_SPACE(__isConstant, constant, const, 4)
__PTX2SPV_SPACE(__isLocal, local, local, 5)
#undef __PTX2SPV_SPACE

#endif // PTX2SPV_CUDA_DETAIL_MEMORY_H
