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

#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Runtime/Program.h"
#include "llvm/Support/MemoryBuffer.h"
#include <benchmark/benchmark.h>
#include <random>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static constexpr uint32_t Threads = 256;
static constexpr uint32_t Blocks = 4096;
/// The last block is partly idle.
static constexpr uint32_t Count = (Blocks * Threads) - 96;

static void compare(benchmark::State &State, const DeviceInfo &Target,
                    const std::string &Kernel) {
  ExitOnError Exit("error: ");
  TranslateOptions Options;
  Options.Device = Target.Best;
  Options.Kernels = {Kernel, Kernel + "_flat"};
  auto Source = Exit(errorOrToExpected(MemoryBuffer::getFile(KERNELS)));
  Translation T = translate(Source->getMemBufferRef(), Options);
  if (!T.Succeeded)
    return State.SkipWithError("refused");
  Device D = Exit(Device::open(Target.Platform, Target.Name));
  Program P = Exit(Program::build(D, T.Output, T.Reflection));

  std::vector<uint32_t> Numbers(Count);
  std::minstd_rand Random;
  for (uint32_t &Number : Numbers)
    Number = Random() % 1000;
  Buffer In = Exit(D.upload(Numbers));
  Buffer Outs[] = {Exit(D.allocate(In.size())), Exit(D.allocate(In.size()))};
  double Least[] = {HUGE_VAL, HUGE_VAL};
  auto LaunchBoth = [&] {
    for (auto [Name, Out, Seconds] : zip(Options.Kernels, Outs, Least))
      Seconds = std::min(
          Seconds, Exit(P.launch(Name, {.Grid = {Blocks}, .Block = {Threads}},
                                 {In, Out, Count})));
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
  for (const DeviceInfo &Target : Device::list())
    for (std::string Kernel : {"bounded", "one_warp", "strided", "checked"})
      benchmark::RegisterBenchmark(Target.Platform + "/" + Kernel, compare,
                                   Target, Kernel)
          ->Iterations(30)
          ->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
