//===- Errors.cpp - The last error, and the names of errors ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include <utility>

using namespace ptx2spv::cudart;

static constexpr const char *Unrecognized = "unrecognized error code";

/// An error is sticky only because the driver goes on returning it.
static thread_local cudaError_t LastError = cudaSuccess;

cudaError_t ptx2spv::cudart::recordError(Status Result) {
  // A query's "not yet" is no failure.
  if (Result && Result.code() != cudaErrorNotReady)
    LastError = Result.code();
  return Result.code();
}

cudaError_t cudaGetLastError() { return std::exchange(LastError, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return LastError; }

const char *cudaGetErrorName(cudaError_t Error) {
  switch (Error) {
#define ERROR(Name)                                                            \
  case Name:                                                                   \
    return #Name;
#include "Errors.def"
  }
  return Unrecognized;
}

const char *cudaGetErrorString(cudaError_t Error) {
  // These the runtime makes itself, and the driver has no text for.
  switch (Error) {
  case cudaErrorInvalidConfiguration:
    return "invalid configuration argument";
  case cudaErrorInvalidDeviceFunction:
    return "invalid device function";
  case cudaErrorInvalidMemcpyDirection:
    return "invalid direction for a copy";
  case cudaErrorInvalidPitchValue:
    return "invalid pitch";
  case cudaErrorInvalidSymbol:
    return "invalid device symbol";
  case cudaErrorMissingConfiguration:
    return "a kernel was called without a launch configuration";
  default:
    const char *Text;
    if (cuGetErrorString(static_cast<CUresult>(Error), &Text) == CUDA_SUCCESS)
      return Text;
    return cudaGetErrorName(Error);
  }
}
