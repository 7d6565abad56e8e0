//===- Calls.h - What the runtime's calls share -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Exports.cpp gives each call in API.def its exported function. That sets up
// what the call needs, runs its namesake in `impl`, and records the error.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDARUNTIME_CALLS_H
#define PTX2SPV_LIB_CUDARUNTIME_CALLS_H

#include "Status.h"
#include "cuda.h"
#include "cuda_runtime_api.h"

// Here a name means the symbol of that name.
#undef cudaGetDeviceProperties
#undef cudaStreamGetCaptureInfo

// Only the compilers' stubs call these, and they have their own declarations.
extern "C" {
cudaError_t __cudaGetKernel(cudaKernel_t *Handle, const void *Kernel);
cudaError_t __cudaLaunchKernel(cudaKernel_t Handle, dim3 Grid, dim3 Block,
                               void **Arguments, size_t SharedSize,
                               cudaStream_t Stream);
cudaError_t __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block,
                                       size_t *SharedSize, void *Stream);
}

namespace ptx2spv::cudart {

/// Makes the primary context current, unless the program has made another so.
Status enterContext();

/// What a null stream means in the call that this thread is making: itself, or
/// CU_STREAM_PER_THREAD.
inline thread_local CUstream DefaultStream = nullptr;

inline CUstream orDefault(cudaStream_t Stream) {
  return Stream ? Stream : DefaultStream;
}

template <class Function> struct Signature;
template <class... Params> struct Signature<cudaError_t(Params...)> {
  using Implementation = Status(Params...);
};

namespace impl {
#define CALL(Name, Arity, Needs)                                               \
  Signature<decltype(::Name)>::Implementation Name;
#include "API.def"
} // namespace impl

} // namespace ptx2spv::cudart

#endif // PTX2SPV_LIB_CUDARUNTIME_CALLS_H
