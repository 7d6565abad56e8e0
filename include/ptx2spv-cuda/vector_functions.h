//===- vector_functions.h - make_float4 and its kind ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_VECTOR_FUNCTIONS_H
#define PTX2SPV_CUDA_VECTOR_FUNCTIONS_H

#include "vector_types.h"

#define __PTX2SPV_MAKE(Name, Parameters, ...)                                  \
  static __inline__ __host__ __device__ Name make_##Name Parameters {          \
    Name __v = {__VA_ARGS__};                                                  \
    return __v;                                                                \
  }
#define __PTX2SPV_MAKE4(Name, T)                                               \
  __PTX2SPV_MAKE(Name, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)

#define __PTX2SPV_DEFINE(Name, T)                                              \
  __PTX2SPV_MAKE(Name##1, (T __x), __x)                                        \
  __PTX2SPV_MAKE(Name##2, (T __x, T __y), __x, __y)                            \
  __PTX2SPV_MAKE(Name##3, (T __x, T __y, T __z), __x, __y, __z)                \
  __PTX2SPV_MAKE4(Name##4, T)
__PTX2SPV_VECTORS(__PTX2SPV_DEFINE)
#undef __PTX2SPV_DEFINE

#define __PTX2SPV_DEFINE(Name, T)                                              \
  __PTX2SPV_MAKE4(Name##4_16a, T)                                              \
  __PTX2SPV_MAKE4(Name##4_32a, T)
__PTX2SPV_WIDE_VECTORS(__PTX2SPV_DEFINE)
#undef __PTX2SPV_DEFINE
#undef __PTX2SPV_MAKE4
#undef __PTX2SPV_MAKE

#endif // PTX2SPV_CUDA_VECTOR_FUNCTIONS_H
