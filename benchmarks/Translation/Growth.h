//===- Growth.h - Inputs that could take quadratic time ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_BENCHMARKS_TRANSLATION_GROWTH_H
#define PTX2SPV_BENCHMARKS_TRANSLATION_GROWTH_H

#include "Workloads.h"

namespace ptx2spv::bench {

/// Each shape at two sizes, named `SHAPE-1x` and `SHAPE-8x`.
std::vector<Workload> growthWorkloads();

} // namespace ptx2spv::bench

#endif // PTX2SPV_BENCHMARKS_TRANSLATION_GROWTH_H
