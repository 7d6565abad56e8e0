//===- Summary.cpp - Ratios within one run --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Summary.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace ptx2spv::bench;

void SummaryReporter::ReportRuns(const std::vector<Run> &Runs) {
  ConsoleReporter::ReportRuns(Runs);
  for (const Run &R : Runs) {
    auto Rate = R.counters.find("bytes_per_second");
    if (R.skipped || R.run_type != Run::RT_Iteration ||
        Rate == R.counters.end())
      continue;
    double Each = R.real_accumulated_time / double(R.iterations);
    auto [Phase, Workload] = StringRef(R.run_name.function_name).split('/');
    if (std::round(Rate->second * Each) >= 100000)
      Seconds[Workload.str()][Phase.str()] = Each;
  }
}

void SummaryReporter::Finalize() {
  static constexpr std::pair<const char *, const char *> Ratios[] = {
      {"ptxas-O3", "whole"}, {"ptxas-O0", "whole"},   {"whole", "emit"},
      {"ptxas-O0", "parse"}, {"whole", "one-kernel"}, {"wall-j1", "wall-j2"}};
  for (auto [Over, Under] : Ratios) {
    double LogSum = 0;
    unsigned Count = 0;
    for (auto &[Workload, Phases] : Seconds)
      if (Phases.contains(Over) && Phases.contains(Under)) {
        LogSum += std::log(Phases[Over] / Phases[Under]);
        ++Count;
      }
    if (Count)
      GetOutputStream() << formatv("{0} / {1}: {2:f2} over {3} workloads\n",
                                   Over, Under, std::exp(LogSum / Count), Count)
                               .str();
  }
}
