//===- cuda_fp16.h - half and half2 -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_CUDA_FP16_H
#define PTX2SPV_CUDA_CUDA_FP16_H

#pragma GCC system_header

#include "detail/narrow_float.h"

#define _Tp __half
#define _Tp2 __half2
#define _Raw __half_raw
#define _Raw2 __half2_raw
#define _Name(Before, After) Before##half##After
#define _Fraction 10
#define _PTX "f16"
#define _Native (__CUDA_ARCH__ + 0 >= 1)
#include "detail/narrow_float.def"

__PTX2SPV_BOTH __half2 __half2half2(__half __a) { return {__a, __a}; }

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif // PTX2SPV_CUDA_CUDA_FP16_H
