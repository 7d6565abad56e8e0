//===- MatrixShape.h - The sizes in a matrix instruction --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_MATRIXSHAPE_H
#define PTX2SPV_TRANSFORMS_UTILS_MATRIXSHAPE_H

#include "ptx2spv/Syntax/Operation.h"

namespace ptx2spv::matrix {

/// The sizes in a modifier such as `.m16n8k16`.
struct Shape {
  unsigned M = 0, N = 0, K = 0;

  static Shape of(const ptx::Operation &Op);
};

} // namespace ptx2spv::matrix

#endif // PTX2SPV_TRANSFORMS_UTILS_MATRIXSHAPE_H
