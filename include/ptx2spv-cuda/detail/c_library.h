//===- c_library.h - The C library in device code ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's own headers have the maths functions and most scalar intrinsics, as
// calls of libdevice's `__nv_*` functions. These stay undefined in the PTX,
// and the translator supplies them.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_C_LIBRARY_H
#define PTX2SPV_CUDA_DETAIL_C_LIBRARY_H

#include "../host_defines.h"

// The device's overloads must be declared before <cmath> makes its constexpr
// functions serve both sides.
//
// Clang's pow has overloads for an int exponent, which C++11 dropped. With
// those, pow(float, int) would be computed as a float, and not as a double.
__PTX2SPV_DEVICE double pow(double, double);
__PTX2SPV_DEVICE float pow(float, float);
#define pow __clang_pow
#include <__clang_cuda_math_forward_declares.h>
#undef pow

// Clang's <new> needs these.
#include <stddef.h>
extern "C" {
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void __assertfail(const char *__text, const char *__file,
                             unsigned __line, const char *__function,
                             size_t __char_size);

// The host's <assert.h> calls this.
__PTX2SPV_DEVICE void __assert_fail(const char *__text, const char *__file,
                                    unsigned __line, const char *__function) {
  __assertfail(__text, __file, __line, __function, sizeof(char));
}
}

#include <cmath>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

// Clang's headers choose their code by the toolkit's version.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 12000
// clang-format off
#include "libdevice.h"
// Clang's clock gives an int, which soon turns negative.
#define clock __clang_clock
#include <__clang_cuda_device_functions.h>
#undef clock
// Clang's scalbln can turn zero and NaN into infinity.
#define scalbln __clang_scalbln
#define scalblnf __clang_scalblnf
#include <__clang_cuda_math.h>
#undef scalbln
#undef scalblnf
// clang-format on
#pragma pop_macro("CUDA_VERSION")

__PTX2SPV_DEVICE double scalbln(double __x, long __n) {
  return scalbn(__x, int(llmin(llmax(__n, -4096), 4096)));
}
__PTX2SPV_DEVICE float scalblnf(float __x, long __n) {
  return scalbnf(__x, int(llmin(llmax(__n, -4096), 4096)));
}

__PTX2SPV_DEVICE clock_t clock() { return clock64(); }
__PTX2SPV_DEVICE float pow(float __x, float __y) { return powf(__x, __y); }

#define pow __clang_pow
#include <__clang_cuda_cmath.h>
#undef pow

namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;

#ifdef __GLIBCXX__
/// From release 14, std::array's subscript and many others name the host's
/// function of this name, which only a constant evaluation can reach.
__device__ inline void __glibcxx_assert_fail() {}
#endif
} // namespace std

#endif // PTX2SPV_CUDA_DETAIL_C_LIBRARY_H
