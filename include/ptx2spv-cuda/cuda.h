//===- cuda.h - CUDA's driver API -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It declares the functions that our libcuda supports, so a program that needs
// another one does not compile. NVIDIA's manual says what they do.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_CUDA_H
#define PTX2SPV_CUDA_CUDA_H

#include "cuda_driver_types.h"

// NOLINTBEGIN(readability-identifier-naming)

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define PTX2SPV_TWIN(TWIN) #TWIN
#else
#define PTX2SPV_TWIN(TWIN)
#endif

#ifdef __cplusplus
extern "C" {
#endif

// A function's name stands for its current version. A later version that is
// still optional has its suffix.
#define CUDA_CURRENT(NAME, VERSION, SUFFIX, TWIN, PARAMETERS)                  \
  CUresult NAME PARAMETERS __asm__(#NAME #SUFFIX PTX2SPV_TWIN(TWIN));
#include "cuda_driver_api.def"
CUresult cuCtxGetDevice_v2(CUdevice *, CUcontext);
CUresult cuCtxSynchronize_v2(CUcontext);
#define cuGraphInstantiate cuGraphInstantiateWithFlags

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cuGetProcAddress(NAME, TO, VERSION, FLAGS, STATUS)                     \
  cuGetProcAddress(NAME, TO, VERSION,                                          \
                   (FLAGS) ? (FLAGS)                                           \
                           : CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,    \
                   STATUS)
#endif

#ifdef __cplusplus
}

/// As programs for CUDA 12 and before call it.
extern "C++" inline CUresult cuCtxCreate(CUcontext *Result, unsigned Flags,
                                         CUdevice Device) {
  return cuCtxCreate(Result, nullptr, Flags, Device);
}
#endif

#undef PTX2SPV_TWIN

// NOLINTEND(readability-identifier-naming)

#endif // PTX2SPV_CUDA_CUDA_H
