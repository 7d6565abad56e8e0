//===- cuda_profiler_api.h - A part of cuda_runtime_api.h -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_CUDA_PROFILER_API_H
#define PTX2SPV_CUDA_CUDA_PROFILER_API_H

#include "cuda_runtime_api.h"

#endif // PTX2SPV_CUDA_CUDA_PROFILER_API_H
