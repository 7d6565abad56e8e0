//===- surface_types.h - A part of cuda_runtime.h ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_SURFACE_TYPES_H
#define PTX2SPV_CUDA_SURFACE_TYPES_H

#include "texture_types.h"

#endif // PTX2SPV_CUDA_SURFACE_TYPES_H
