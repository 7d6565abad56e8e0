//===- Shards.h - Translating a large module in parts -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_SHARDS_H
#define PTX2SPV_LIB_DRIVER_SHARDS_H

#include "Input.h"
#include "PhaseClock.h"
#include "ptx2spv/Emit/Emit.h"
#include "llvm/ADT/StringSet.h"

namespace ptx2spv {

/// Fills in the reflection of \p Result, and its output for \p Last, which is
/// LLVM or SPIRV. False after reporting errors; \p Sound then has the kernels
/// of the shards that had none.
bool translateShards(const ShardPlan &Plan, const TranslateOptions &Options,
                     Stage Last, SkippedKernels Skipped,
                     DiagnosticEngine &Diags, PhaseClock &Clock,
                     Translation &Result, llvm::StringSet<> &Sound);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_SHARDS_H
