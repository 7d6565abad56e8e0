//===- Measure.h - What every benchmark here does ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_BENCHMARKS_TRANSLATION_MEASURE_H
#define PTX2SPV_BENCHMARKS_TRANSLATION_MEASURE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include <benchmark/benchmark.h>
#include <functional>
#include <optional>

namespace ptx2spv::bench {

/// Registers a benchmark that calls reportFastest().
void add(const llvm::Twine &Name, std::function<void(benchmark::State &)> Run);

/// Reports the least of several tries, which is what a shared machine disturbs
/// least. \p Try gives seconds, or nothing if the input was refused.
void reportFastest(benchmark::State &S,
                   llvm::function_ref<std::optional<double>()> Try);

/// Adds the bytes and statements of \p Text as rates.
void countWork(benchmark::State &S, llvm::StringRef Text);

/// The `sm_` level and suffix of \p Text; nothing if it is not valid.
std::optional<std::pair<unsigned, char>> targetOf(llvm::StringRef Text);

} // namespace ptx2spv::bench

#endif // PTX2SPV_BENCHMARKS_TRANSLATION_MEASURE_H
