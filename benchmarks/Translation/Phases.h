//===- Phases.h - The benchmarks of one workload ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_BENCHMARKS_TRANSLATION_PHASES_H
#define PTX2SPV_BENCHMARKS_TRANSLATION_PHASES_H

#include "Workloads.h"

namespace ptx2spv::bench {

/// Registers `PHASE/WORKLOAD` for parse, import, lower, emit and whole; for
/// `process`, which also gives the peak memory; and for `ptxas-O0` and
/// `ptxas-O3` if \p Ptxas is not empty.
void registerPhases(const Workload &W, const std::string &Tool,
                    const std::string &Ptxas);

/// Registers one kernel out of 1,000 against all of them, two threads against
/// one, and the start-up of
/// \p Tool against that of \p Translator.
void registerSpecialCases(const std::string &Tool,
                          const std::string &Translator);

} // namespace ptx2spv::bench

#endif // PTX2SPV_BENCHMARKS_TRANSLATION_PHASES_H
