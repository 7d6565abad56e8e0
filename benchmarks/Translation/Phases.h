//===- Phases.h - Time translations in this process -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_BENCHMARKS_TRANSLATION_PHASES_H
#define PTX2SPV_BENCHMARKS_TRANSLATION_PHASES_H

#include "Workloads.h"

namespace ptx2spv::bench {

/// Registers `PHASE/WORKLOAD` for parse, import, lower, emit and whole.
void registerPhases(const Workload &W);

/// Registers one kernel out of 1,000 against all of them, and two threads
/// against one.
void registerThousandKernels();

} // namespace ptx2spv::bench

#endif // PTX2SPV_BENCHMARKS_TRANSLATION_PHASES_H
