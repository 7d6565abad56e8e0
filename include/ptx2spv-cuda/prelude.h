//===- prelude.h - CUDA device code without a toolkit -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The qualifiers and built-in variables that Clang needs to compile a kernel
// under -nocudainc. Everything else is one of Clang's __nvvm_* built-ins, or
// inline PTX.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_PRELUDE_H
#define PTX2SPV_CUDA_PRELUDE_H

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(Bytes) __attribute__((aligned(Bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#include <__clang_cuda_builtin_vars.h>

#endif // PTX2SPV_CUDA_PRELUDE_H
