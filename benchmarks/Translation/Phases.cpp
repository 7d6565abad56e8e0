//===- Phases.cpp - The benchmarks of one workload ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Times are CPU time, of this process or of the child, which is steadier than
// the clock on a shared machine. Only the gain from threads needs the clock.
//
//===----------------------------------------------------------------------===//

#include "Phases.h"
#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include <benchmark/benchmark.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::bench;
using benchmark::Counter;
using benchmark::State;

/// Timing a short phase runs all the others too, so the number of tries is
/// fixed.
template <typename Body> static void add(const Twine &Name, Body Run) {
  benchmark::RegisterBenchmark(Name.str(), std::move(Run))
      ->Iterations(5)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

static std::unique_ptr<ptx::Module> parse(StringRef Text,
                                          DiagnosticEngine &Diags) {
  return ptx::parse(MemoryBufferRef(Text, "bench.ptx"), Diags);
}

static void countWork(State &S, StringRef Text) {
  DiagnosticEngine Diags;
  size_t Statements = 0;
  if (std::unique_ptr<ptx::Module> M = parse(Text, Diags))
    for (const ptx::Symbol *Symbol : M->Symbols)
      if (const auto *F = dyn_cast<ptx::Function>(Symbol))
        Statements += F->InstructionCount;
  S.SetBytesProcessed(S.iterations() * Text.size());
  S.counters["statements_per_second"] =
      Counter(Statements, Counter::kIsIterationInvariantRate);
}

/// Translates, and charges only \p Phase; every phase if it is "whole".
static void timePhase(State &S, StringRef Text, StringRef Phase,
                      TranslateOptions Options = {}) {
  for (auto _ : S) {
    Translation Result = translate(MemoryBufferRef(Text, "bench.ptx"), Options);
    if (!Result.Succeeded)
      return S.SkipWithMessage("refused");
    double Seconds = 0;
    for (const PhaseTime &Time : Result.Times)
      if (Phase == "whole" || Phase == Time.Phase)
        Seconds += Time.Seconds;
    S.SetIterationTime(Seconds);
  }
  countWork(S, Text);
}

static void timeByTheClock(State &S, StringRef Text, unsigned Threads) {
  TranslateOptions Options;
  Options.Threads = Threads;
  for (auto _ : S) {
    auto Start = std::chrono::steady_clock::now();
    if (!translate(MemoryBufferRef(Text, "bench.ptx"), Options).Succeeded)
      return S.SkipWithMessage("refused");
    std::chrono::duration<double> Taken =
        std::chrono::steady_clock::now() - Start;
    S.SetIterationTime(Taken.count());
  }
  countWork(S, Text);
}

namespace {
struct ScratchFile {
  explicit ScratchFile(StringRef Text) {
    int FD = -1;
    if (!sys::fs::createTemporaryFile("bench", "ptx", FD, Path))
      raw_fd_ostream(FD, /*shouldClose=*/true) << Text;
    Remover.setFile(Path);
  }
  SmallString<64> Path;
  FileRemover Remover;
};
} // namespace

static std::optional<sys::ProcessStatistics> run(ArrayRef<StringRef> Command) {
  std::optional<sys::ProcessStatistics> Statistics;
  const std::optional<StringRef> Silent[] = {"", "", ""};
  if (sys::ExecuteAndWait(Command[0], Command, std::nullopt, Silent, 0, 0,
                          nullptr, nullptr, &Statistics))
    return std::nullopt;
  return Statistics;
}

static double secondsOf(const sys::ProcessStatistics &Statistics) {
  return std::chrono::duration<double>(Statistics.TotalTime).count();
}

static void timeCommand(State &S, ArrayRef<StringRef> Command,
                        double StartUp = 0) {
  for (auto _ : S) {
    std::optional<sys::ProcessStatistics> Statistics = run(Command);
    if (!Statistics)
      return S.SkipWithMessage("refused");
    S.SetIterationTime(std::max(secondsOf(*Statistics) - StartUp, 1e-6));
    S.counters["peak_bytes"] = 1024.0 * Statistics->PeakMemory;
  }
}

static void timePtxas(State &S, StringRef Ptxas, StringRef Level,
                      StringRef Text) {
  DiagnosticEngine Diags;
  std::unique_ptr<ptx::Module> M = parse(Text, Diags);
  if (!M)
    return S.SkipWithMessage("refused");
  // Recent releases of ptxas compile for nothing older.
  std::string Arch = "-arch=sm_" + utostr(std::max(M->Target, 75U));
  if (M->TargetSuffix)
    Arch += M->TargetSuffix;

  ScratchFile Empty(".version 6.3 .target sm_75 .address_size 64\n"
                    ".visible .entry k() { ret; }\n");
  double StartUp = HUGE_VAL;
  for (int Try = 0; Try < 3; ++Try)
    if (auto Statistics = run({Ptxas, Level, Empty.Path, "-o", "/dev/null"}))
      StartUp = std::min(StartUp, secondsOf(*Statistics));

  ScratchFile Input(Text);
  timeCommand(S, {Ptxas, Level, Arch, Input.Path, "-o", "/dev/null"}, StartUp);
  countWork(S, Text);
}

void ptx2spv::bench::registerPhases(const Workload &W, const std::string &Tool,
                                    const std::string &Ptxas) {
  for (StringRef Phase : {"parse", "import", "lower", "emit", "whole"})
    add(Phase + "/" + W.Name, [=](State &S) { timePhase(S, W.Text(), Phase); });
  add("process/" + W.Name, [=](State &S) {
    ScratchFile Input(W.Text());
    timeCommand(S, {Tool, "-j1", Input.Path, "-o", "/dev/null"});
  });
  if (Ptxas.empty())
    return;
  for (StringRef Level : {"-O0", "-O3"})
    add("ptxas" + Level + "/" + W.Name,
        [=](State &S) { timePtxas(S, Ptxas, Level, W.Text()); });
}

void ptx2spv::bench::registerSpecialCases(const std::string &Tool,
                                          const std::string &Translator) {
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
  if (!Translator.empty())
    add("process/llvm-spirv-version",
        [=](State &S) { timeCommand(S, {Translator, "--version"}); });
}
