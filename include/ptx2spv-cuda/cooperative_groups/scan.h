//===- scan.h - A part of reduce.h ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_COOPERATIVE_GROUPS_SCAN_H
#define PTX2SPV_CUDA_COOPERATIVE_GROUPS_SCAN_H

#include "reduce.h"

#endif // PTX2SPV_CUDA_COOPERATIVE_GROUPS_SCAN_H
