//===- host_defines.h - CUDA's qualifiers -------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In C and C++ the qualifiers that choose a side mean nothing, so that one
// header can serve .cu files and others.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_HOST_DEFINES_H
#define PTX2SPV_CUDA_HOST_DEFINES_H

#ifdef __CUDA__
#include "prelude.h"

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
// Clang lacks this one. ptx-cc's plugin finds the variables by their section.
#ifdef __PTX_CC__
#define __managed__ __attribute__((device, section("ptx2spv.managed")))
#else
#define __managed__ _Pragma("GCC error \"__managed__ needs ptx-cc\"")
#endif
// Line information then names the program's line, and none in these headers.
#define __PTX2SPV_INLINE __forceinline__ __attribute__((nodebug))
#else
#define __PTX2SPV_INLINE __forceinline__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(Bytes) __attribute__((aligned(Bytes)))
#define __launch_bounds__(...)
#endif

#define __builtin_align__(Bytes) __align__(Bytes)
#define __device_builtin__
#define __grid_constant__
#define __maxnreg__(Registers)

#define __PTX2SPV_DEVICE static __device__ __PTX2SPV_INLINE
#define __PTX2SPV_BOTH static __host__ __device__ __PTX2SPV_INLINE

// A calling convention, which only Windows needs.
#define CUDARTAPI

#endif // PTX2SPV_CUDA_HOST_DEFINES_H
