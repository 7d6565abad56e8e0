//===- cuda_bf16.h - bfloat16 and its pairs ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_CUDA_BF16_H
#define PTX2SPV_CUDA_CUDA_BF16_H

#pragma GCC system_header

#include "detail/narrow_float.h"

#define _Tp __nv_bfloat16
#define _Tp2 __nv_bfloat162
#define _Raw __nv_bfloat16_raw
#define _Raw2 __nv_bfloat162_raw
#define _Name(Before, After) Before##bfloat16##After
#define _Fraction 7
#define _PTX "bf16"
#define _Native (__CUDA_ARCH__ + 0 >= 800)
#include "detail/narrow_float.def"

__PTX2SPV_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 __a) {
  return {__a, __a};
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif // PTX2SPV_CUDA_CUDA_BF16_H
