//===- Summary.h - Ratios within one run ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_BENCHMARKS_TRANSLATION_SUMMARY_H
#define PTX2SPV_BENCHMARKS_TRANSLATION_SUMMARY_H

#include <benchmark/benchmark.h>
#include <map>
#include <optional>

namespace ptx2spv::bench {

/// Prints the usual table, then each ratio's geometric mean over the workloads
/// of 100 KB and more that both sides translated, and how costs grow with size.
class SummaryReporter : public benchmark::ConsoleReporter {
public:
  SummaryReporter() : ConsoleReporter(OO_Tabular) {}
  void ReportRuns(const std::vector<Run> &Runs) override;
  void Finalize() override;

private:
  /// The least seconds by phase or program; also `bytes` of input, and the
  /// peak `memory` of ptx2spv.
  using Figures = std::map<std::string, double>;

  std::optional<double> find(const std::string &Workload,
                             const std::string &Figure) const;
  void leaveOutStartUp();
  void printMeans();
  void compare(const std::string &Over, const std::string &Under,
               const std::string &Figure);

  std::map<std::string, Figures> Results;
};

} // namespace ptx2spv::bench

#endif // PTX2SPV_BENCHMARKS_TRANSLATION_SUMMARY_H
