//===- integers.h - The integer intrinsics that Clang leaves out -*- C++
//-*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_INTEGERS_H
#define PTX2SPV_CUDA_DETAIL_INTEGERS_H

#include "../vector_types.h"

#define __PTX2SPV_TERNARY(Name, Instruction, T, A, B)                          \
  __PTX2SPV_DEVICE T Name(A __a, B __b, T __c) {                               \
    T __result;                                                                \
    __asm__(Instruction " %0, %1, %2, %3;"                                     \
            : "=r"(__result)                                                   \
            : "r"(__builtin_bit_cast(unsigned, __a)),                          \
              "r"(__builtin_bit_cast(unsigned, __b)), "r"(__c));               \
    return __result;                                                           \
  }

#define __PTX2SPV_FUNNEL(Name, Mode)                                           \
  __PTX2SPV_TERNARY(Name, "shf." Mode ".b32", unsigned, unsigned, unsigned)
__PTX2SPV_FUNNEL(__funnelshift_l, "l.wrap")
__PTX2SPV_FUNNEL(__funnelshift_lc, "l.clamp")
__PTX2SPV_FUNNEL(__funnelshift_r, "r.wrap")
__PTX2SPV_FUNNEL(__funnelshift_rc, "r.clamp")

#define __PTX2SPV_DOT(Types, T, Shorts, Bytes)                                 \
  __PTX2SPV_TERNARY(__dp4a, "dp4a" Types, T, Bytes, Bytes)                     \
  __PTX2SPV_TERNARY(__dp2a_lo, "dp2a.lo" Types, T, Shorts, Bytes)              \
  __PTX2SPV_TERNARY(__dp2a_hi, "dp2a.hi" Types, T, Shorts, Bytes)
__PTX2SPV_DOT(".s32.s32", int, int, int)
__PTX2SPV_DOT(".s32.s32", int, short2, char4)
__PTX2SPV_DOT(".u32.u32", unsigned, unsigned, unsigned)
__PTX2SPV_DOT(".u32.u32", unsigned, ushort2, uchar4)

#undef __PTX2SPV_DOT
#undef __PTX2SPV_FUNNEL
#undef __PTX2SPV_TERNARY

__PTX2SPV_DEVICE unsigned __fns(unsigned __mask, unsigned __base,
                                int __offset) {
  return __nvvm_fns(__mask, __base, __offset);
}

#endif // PTX2SPV_CUDA_DETAIL_INTEGERS_H
