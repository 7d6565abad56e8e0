//===- texture_indirect_functions.h - A part of cuda_runtime.h --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_TEXTURE_INDIRECT_FUNCTIONS_H
#define PTX2SPV_CUDA_TEXTURE_INDIRECT_FUNCTIONS_H

#include "cuda_runtime.h"

#endif // PTX2SPV_CUDA_TEXTURE_INDIRECT_FUNCTIONS_H
