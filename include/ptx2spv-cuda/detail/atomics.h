//===- atomics.h - atomicAdd and its kind -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are inline PTX, since Clang's built-ins with a scope lose the
// difference between signed and unsigned.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_ATOMICS_H
#define PTX2SPV_CUDA_DETAIL_ATOMICS_H

#include "../host_defines.h"

#define __PTX2SPV_SCOPES(Define, Name, ...)                                    \
  Define(Name, "", __VA_ARGS__) Define(Name##_block, ".cta", __VA_ARGS__)      \
      Define(Name##_system, ".sys", __VA_ARGS__)

#define __PTX2SPV_UPDATE(Name, Scope, T, Register, Operation)                  \
  __PTX2SPV_DEVICE T Name(T *__address, T __value) {                           \
    T __old;                                                                   \
    __asm__ volatile("atom" Scope "." Operation " %0, [%1], %2;"               \
                     : "=" Register(__old)                                     \
                     : "l"(__address), Register(__value)                       \
                     : "memory");                                              \
    return __old;                                                              \
  }

#define __PTX2SPV_SWAP(Name, Scope, T, Register, Bits)                         \
  __PTX2SPV_DEVICE T Name(T *__address, T __expected, T __value) {             \
    T __old;                                                                   \
    __asm__ volatile("atom" Scope ".cas.b" #Bits " %0, [%1], %2, %3;"          \
                     : "=" Register(__old)                                     \
                     : "l"(__address), Register(__expected), Register(__value) \
                     : "memory");                                              \
    return __old;                                                              \
  }

#define __PTX2SPV_ATOMIC(...) __PTX2SPV_SCOPES(__PTX2SPV_UPDATE, __VA_ARGS__)

#define __PTX2SPV_INTEGER(T, Register, Sign, Bits)                             \
  __PTX2SPV_ATOMIC(atomicMin, T, Register, "min." Sign #Bits)                  \
  __PTX2SPV_ATOMIC(atomicMax, T, Register, "max." Sign #Bits)                  \
  __PTX2SPV_ATOMIC(atomicAnd, T, Register, "and.b" #Bits)                      \
  __PTX2SPV_ATOMIC(atomicOr, T, Register, "or.b" #Bits)                        \
  __PTX2SPV_ATOMIC(atomicXor, T, Register, "xor.b" #Bits)

#define __PTX2SPV_WORD(T, Register, Bits)                                      \
  __PTX2SPV_ATOMIC(atomicAdd, T, Register, "add.u" #Bits)                      \
  __PTX2SPV_ATOMIC(atomicExch, T, Register, "exch.b" #Bits)                    \
  __PTX2SPV_SCOPES(__PTX2SPV_SWAP, atomicCAS, T, Register, Bits)

__PTX2SPV_INTEGER(int, "r", "s", 32)
__PTX2SPV_INTEGER(unsigned, "r", "u", 32)
__PTX2SPV_INTEGER(long long, "l", "s", 64)
__PTX2SPV_INTEGER(unsigned long long, "l", "u", 64)
__PTX2SPV_WORD(int, "r", 32)
__PTX2SPV_WORD(unsigned, "r", 32)
__PTX2SPV_WORD(unsigned long long, "l", 64)
__PTX2SPV_SWAP(atomicCAS, "", unsigned short, "h", 16)
__PTX2SPV_ATOMIC(atomicInc, unsigned, "r", "inc.u32")
__PTX2SPV_ATOMIC(atomicDec, unsigned, "r", "dec.u32")
__PTX2SPV_ATOMIC(atomicAdd, float, "f", "add.f32")
__PTX2SPV_ATOMIC(atomicExch, float, "f", "exch.b32")
// Programs define this one themselves for older targets.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__PTX2SPV_ATOMIC(atomicAdd, double, "d", "add.f64")
#endif

#define __PTX2SPV_SUBTRACT(Scope, T)                                           \
  __PTX2SPV_DEVICE T atomicSub##Scope(T *__address, T __value) {               \
    return atomicAdd##Scope(__address, T(0u - __value));                       \
  }
__PTX2SPV_SUBTRACT(, int)
__PTX2SPV_SUBTRACT(, unsigned)
__PTX2SPV_SUBTRACT(_block, int)
__PTX2SPV_SUBTRACT(_block, unsigned)
__PTX2SPV_SUBTRACT(_system, int)
__PTX2SPV_SUBTRACT(_system, unsigned)

#undef __PTX2SPV_SUBTRACT
#undef __PTX2SPV_WORD
#undef __PTX2SPV_INTEGER
#undef __PTX2SPV_ATOMIC
#undef __PTX2SPV_SWAP
#undef __PTX2SPV_UPDATE
#undef __PTX2SPV_SCOPES

#endif // PTX2SPV_CUDA_DETAIL_ATOMICS_H
