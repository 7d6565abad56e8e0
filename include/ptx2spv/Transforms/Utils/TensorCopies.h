//===- TensorCopies.h - What a copy of a tensor names -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_TENSORCOPIES_H
#define PTX2SPV_TRANSFORMS_UTILS_TENSORCOPIES_H

#include "ptx2spv/Import/PTXCall.h"

namespace ptx2spv {

/// The first arguments of the device library's routines for the box that \p
/// Call moves: a pointer to its map, its point, its rank and its TensorMode.
Values describeBox(llvm::IRBuilderBase &B, const PTXCall &Call);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_TENSORCOPIES_H
