//===- IdiomsBench.cpp - What a branch around a meeting costs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs each kernel in turn with a twin that has no such branch. The counter
// `ratio` is the kernel's least time over the twin's.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Queue.h"
#include "llvm/Support/MemoryBuffer.h"
#include <benchmark/benchmark.h>
#include <map>
#include <random>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static constexpr uint32_t Threads = 256;
static constexpr uint32_t Blocks = 4096;
/// The last block is partly idle.
static constexpr uint32_t Count = (Blocks * Threads) - 96;

namespace {
struct Step {
  std::string Kernel;
  uint32_t Grid = Blocks;
};
/// Two ways to one result: the usual one, and then its twin.
using Twins = std::array<std::vector<Step>, 2>;
} // namespace

static void compare(benchmark::State &State, const DeviceInfo &Target,
                    const Twins &Ways) {
  ExitOnError Exit("error: ");
  auto Source = Exit(errorOrToExpected(MemoryBuffer::getFile(KERNELS)));
  Context D =
      Exit(Context::open({.Platform = Target.Platform, .Device = Target.Name}));
  Program P = Exit(Program::load(D, Source->getMemBufferRef(), D.defaults()));
  Queue Q = Exit(Queue::create(D));

  std::vector<uint32_t> Numbers(size_t(Blocks) * Threads);
  std::minstd_rand Random;
  for (uint32_t &Number : Numbers)
    Number = Random() % 1000;
  Buffer In = Exit(D.upload(Numbers));
  Buffer Outs[] = {Exit(D.zeros(In.size())), Exit(D.zeros(In.size()))};
  double Least[] = {HUGE_VAL, HUGE_VAL};
  auto LaunchBoth = [&] {
    for (auto [Steps, Out, Best] : zip(Ways, Outs, Least)) {
      double Seconds = 0;
      for (auto [Name, Grid] : Steps)
        Seconds +=
            Exit(Q.run(Exit(P.kernel(Name)),
                       {.Grid = {Grid}, .Block = {Threads}}, {In, Out, Count}));
      Best = std::min(Best, Seconds);
    }
  };

  // The first launch also compiles.
  LaunchBoth();
  if (Exit(Outs[0].read()) != Exit(Outs[1].read()))
    return State.SkipWithError("the twins disagree");
  while (State.KeepRunning())
    LaunchBoth();
  State.counters["ms"] = 1e3 * Least[0];
  State.counters["ratio"] = Least[0] / Least[1];
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  constexpr uint32_t Tiles = 512;
  std::map<std::string, Twins> All;
  for (std::string Kernel :
       {"bounded", "one_warp", "strided", "checked", "asserted"})
    All[Kernel] = {{{{Kernel}}, {{Kernel + "_flat"}}}};
  All["scan"] = {
      {{{"clear_tiles", 1}, {"chained", Tiles}},
       {{"sum_tiles", Tiles}, {"scan_sums", 1}, {"scan_tiles", Tiles}}}};
  All["grid_barrier"] = {{{{"find_and_subtract", Tiles}},
                          {{"find_greatest", Tiles}, {"subtract", Tiles}}}};
  for (const DeviceInfo &Target : listDevices())
    for (const auto &[Name, Ways] : All)
      benchmark::RegisterBenchmark(Target.Platform + "/" + Name, compare,
                                   Target, Ways)
          ->Iterations(30)
          ->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
