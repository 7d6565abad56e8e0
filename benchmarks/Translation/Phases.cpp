//===- Phases.cpp - Time translations in this process ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Times are CPU time, which is steadier than the clock on a shared machine.
// Only the gain from threads needs the clock.
//
//===----------------------------------------------------------------------===//

#include "Phases.h"
#include "Measure.h"
#include "ptx2spv/Driver/Translate.h"
#include <chrono>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::bench;
using benchmark::State;

/// Translates, and charges only \p Phase; every phase if it is "whole".
static void timePhase(State &S, StringRef Text, StringRef Phase,
                      TranslateOptions Options = {}) {
  reportFastest(S, [&]() -> std::optional<double> {
    Translation Result = translate(MemoryBufferRef(Text, "bench.ptx"), Options);
    if (!Result.Succeeded)
      return std::nullopt;
    double Seconds = 0;
    for (const PhaseTime &Time : Result.Times)
      if (Phase == "whole" || Phase == Time.Phase)
        Seconds += Time.Seconds;
    return Seconds;
  });
  countWork(S, Text);
}

static void timeByTheClock(State &S, StringRef Text, unsigned Threads) {
  using namespace std::chrono;
  TranslateOptions Options;
  Options.Threads = Threads;
  reportFastest(S, [&]() -> std::optional<double> {
    auto Start = steady_clock::now();
    if (!translate(MemoryBufferRef(Text, "bench.ptx"), Options).Succeeded)
      return std::nullopt;
    return duration<double>(steady_clock::now() - Start).count();
  });
  countWork(S, Text);
}

void bench::registerPhases(const Workload &W) {
  for (StringRef Phase : {"parse", "import", "lower", "emit", "whole"})
    add(Phase + "/" + W.Name, [=](State &S) { timePhase(S, W.Text(), Phase); });
}

void bench::registerThousandKernels() {
  add("whole/1000-kernels",
      [](State &S) { timePhase(S, generateKernels(1000), "whole"); });
  add("one-kernel/1000-kernels", [](State &S) {
    TranslateOptions Options;
    Options.Kernels = {"k500"};
    timePhase(S, generateKernels(1000), "whole", Options);
  });
  for (unsigned Threads : {1, 2})
    add("wall-j" + Twine(Threads) + "/1000-kernels",
        [=](State &S) { timeByTheClock(S, generateKernels(1000), Threads); });
}
