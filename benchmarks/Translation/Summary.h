//===- Summary.h - Ratios within one run ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_BENCHMARKS_TRANSLATION_SUMMARY_H
#define PTX2SPV_BENCHMARKS_TRANSLATION_SUMMARY_H

#include <benchmark/benchmark.h>
#include <map>

namespace ptx2spv::bench {

/// Prints the usual table, then each ratio's geometric mean over the workloads
/// of 100 KB and more that both sides translated.
class SummaryReporter : public benchmark::ConsoleReporter {
public:
  SummaryReporter() : ConsoleReporter(OO_Tabular) {}
  void ReportRuns(const std::vector<Run> &Runs) override;
  void Finalize() override;

private:
  /// Seconds by workload, then by phase.
  std::map<std::string, std::map<std::string, double>> Seconds;
};

} // namespace ptx2spv::bench

#endif // PTX2SPV_BENCHMARKS_TRANSLATION_SUMMARY_H
