//===- Shards.h - Translating a large module in parts -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_SHARDS_H
#define PTX2SPV_LIB_DRIVER_SHARDS_H

#include "Input.h"
#include "PhaseClock.h"
#include "ShardPlan.h"
#include "ptx2spv/Support/Reflection.h"
#include "llvm/ADT/StringSet.h"

namespace ptx2spv {

/// Translates up to \p Last, which is LLVM or SPIRV. False after reporting
/// errors; \p KnownToTranslate then has the kernels of the shards without any.
bool translateShards(const Input &In, const ShardPlan &Plan,
                     const TranslateOptions &Options, Stage Last,
                     DiagnosticEngine &Diags, PhaseClock &Clock,
                     std::string &Output, Reflection &Info,
                     llvm::StringSet<> &KnownToTranslate);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_SHARDS_H
