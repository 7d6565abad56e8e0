//===- Measure.cpp - What every benchmark here does -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Measure.h"
#include "ptx2spv/Syntax/Parser.h"
#include <chrono>

using namespace llvm;
using namespace ptx2spv;
using benchmark::Counter;
using benchmark::State;

void bench::add(const Twine &Name, std::function<void(State &)> Run) {
  benchmark::RegisterBenchmark(Name.str(), std::move(Run))
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

void bench::reportFastest(State &S, function_ref<std::optional<double>()> Try) {
  using namespace std::chrono;
  constexpr unsigned MaxTries = 3;
  constexpr seconds Patience(1);
  for (auto _ : S) {
    double Least = HUGE_VAL;
    auto Deadline = steady_clock::now() + Patience;
    for (unsigned N = 0; N != MaxTries && steady_clock::now() < Deadline; ++N) {
      std::optional<double> Seconds = Try();
      if (!Seconds)
        return S.SkipWithMessage("refused");
      Least = std::min(Least, *Seconds);
    }
    S.SetIterationTime(Least);
  }
}

static std::unique_ptr<ptx::Module> parse(StringRef Text,
                                          DiagnosticEngine &Diags) {
  return ptx::parse(MemoryBufferRef(Text, "bench.ptx"), Diags,
                    ptx::Bodies::Drop);
}

void bench::countWork(State &S, StringRef Text) {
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

std::optional<std::pair<unsigned, char>> bench::targetOf(StringRef Text) {
  DiagnosticEngine Diags;
  if (std::unique_ptr<ptx::Module> M = parse(Text, Diags))
    return std::pair(M->Target, M->TargetSuffix);
  return std::nullopt;
}
