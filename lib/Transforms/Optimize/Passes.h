//===- Passes.h - The Optimize stage ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_OPTIMIZE_PASSES_H
#define PTX2SPV_LIB_TRANSFORMS_OPTIMIZE_PASSES_H

#include "ptx2spv/Transforms/LoweringPass.h"

namespace ptx2spv {
#define PTX2SPV_PASS(NAME, CLASS) PTX2SPV_DECLARE_PASS(CLASS)
#include "Passes.def"
#undef PTX2SPV_PASS
} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_OPTIMIZE_PASSES_H
