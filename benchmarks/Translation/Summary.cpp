//===- Summary.cpp - The ratios that are targets --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Summary.h"
#include "Workloads.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace ptx2spv::bench;

void SummaryReporter::ReportRuns(const std::vector<Run> &Runs) {
  ConsoleReporter::ReportRuns(Runs);
  for (const Run &R : Runs) {
    if (R.skipped || R.run_type != Run::RT_Iteration)
      continue;
    auto CounterOr0 = [&](const char *Name) {
      auto Found = R.counters.find(Name);
      return Found == R.counters.end() ? 0 : Found->second.value;
    };
    auto [Phase, Name] = StringRef(R.run_name.function_name).split('/');
    Figures &Workload = Results[Name.str()];
    auto KeepLeast = [&](StringRef Figure, double Value) {
      double &Least = Workload.try_emplace(Figure.str(), Value).first->second;
      Least = std::min(Least, Value);
    };
    KeepLeast(Phase, R.real_accumulated_time);
    if (Phase == "ptx2spv") {
      KeepLeast("memory", CounterOr0("peak_bytes"));
      KeepLeast("output", CounterOr0("output_bytes"));
    }
    if (double Rate = CounterOr0("bytes_per_second"); Rate > 0)
      Workload["bytes"] = std::round(Rate * R.real_accumulated_time);
  }
}

std::optional<double> SummaryReporter::find(const std::string &Workload,
                                            const std::string &Figure) const {
  auto Found = Results.find(Workload);
  if (Found == Results.end() || !Found->second.contains(Figure))
    return std::nullopt;
  return Found->second.at(Figure);
}

void SummaryReporter::printMeans() {
  static constexpr std::pair<const char *, const char *> Ratios[] = {
      {"ptxas-O3", "ptx2spv"},   {"ptxas-O0", "ptx2spv"}, {"ptxas-O0", "parse"},
      {"ptx2spv", "llvm-spirv"}, {"whole", "emit"},       {"lower", "emit"},
      {"whole", "one-kernel"},   {"wall-j1", "wall-j2"}};
  for (auto [Over, Under] : Ratios) {
    double LogSum = 0;
    unsigned Count = 0;
    for (auto &[Name, Workload] : Results)
      if (find(Name, Over) > 0 && find(Name, Under) > 0 &&
          find(Name, "bytes") >= LargeBytes) {
        LogSum += std::log(Workload[Over] / Workload[Under]);
        ++Count;
      }
    if (Count)
      GetOutputStream() << formatv("{0} / {1}: {2:f2} over {3} workloads\n",
                                   Over, Under, std::exp(LogSum / Count), Count)
                               .str();
  }
}

void SummaryReporter::compare(const std::string &Over, const std::string &Under,
                              const std::string &Figure) {
  std::optional<double> Larger = find(Over, Figure);
  std::optional<double> Smaller = find(Under, Figure);
  if (Larger && Smaller)
    GetOutputStream() << formatv("{0} / {1}, {2}: {3:f2}\n", Over, Under,
                                 Figure, *Larger / *Smaller)
                             .str();
}

void SummaryReporter::leaveOutStartUp() {
  Figures Idle = Results[StartUp];
  Idle.erase("bytes");
  for (auto &[Name, Workload] : Results)
    for (auto &[Figure, Value] : Workload)
      Value -= Idle[Figure];
}

void SummaryReporter::Finalize() {
  std::optional<double> Small = find("kernels-1KB", "ptx2spv");
  std::optional<double> Version = find("version", "llvm-spirv");
  if (Small && Version)
    GetOutputStream() << formatv("kernels-1KB / llvm-spirv --version: {0:f2}\n",
                                 *Small / *Version)
                             .str();
  leaveOutStartUp();
  printMeans();
  for (const auto &Entry : Results)
    if (StringRef Shape = Entry.first; Shape.consume_back("-1MB"))
      for (const char *Figure : {"ptx2spv", "whole", "emit", "memory"})
        compare(Entry.first, Shape.str() + "-100KB", Figure);
  for (const auto &Entry : Results)
    if (StringRef Shape = Entry.first; Shape.consume_back("-8x"))
      for (const char *Figure : {"ptx2spv", "output"})
        compare(Entry.first, Shape.str() + "-1x", Figure);
}
