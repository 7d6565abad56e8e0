//===- ThreadsBench.cpp - What each way of lowering warps costs -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs a reduction, a scan and a softmax with each strategy on each device. The
// time is the whole process's CPU time, which on a CPU device holds the
// kernel's.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Queue.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <benchmark/benchmark.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static constexpr uint32_t Threads = 256;
static constexpr uint32_t Blocks = 1024;

namespace {
struct Case {
  DeviceInfo Target;
  StringRef Kernel;
  StringRef Strategy;
};
} // namespace

/// What the last thread of the first block leaves, when every input is 1.
static std::pair<uint32_t, float> knownResult(StringRef Kernel, uint32_t Row) {
  if (Kernel == "reduction")
    return {0, float(Row)};
  return {Row - 1, Kernel == "scan" ? float(Row) : 1 / float(Row)};
}

static void runKernel(benchmark::State &State, const Case &C) {
  ExitOnError Exit("error: ");
  TranslateOptions Options;
  Options.Kernels = {C.Kernel.str()};
  Options.ForceResumable = C.Strategy == "resumable";
  if (C.Strategy == "sub-groups")
    Options.Device = C.Target.Best;
  Options.Device.CheapBarriers = false;
  auto Source = Exit(errorOrToExpected(MemoryBuffer::getFile(KERNELS)));
  Context D = Exit(
      Context::open({.Platform = C.Target.Platform, .Device = C.Target.Name}));
  Translation T = D.translate(Source->getMemBufferRef(), Options);
  if (!StringRef(T.Reflection).contains(formatv("\"{0}\"", C.Strategy).str()))
    return State.SkipWithError("the kernel was not lowered in this way");

  Queue Q = Exit(Queue::create(D));
  Program P = Exit(Program::loadSPIRV(D, T.Output, T.Reflection));
  auto Items = uint32_t(State.range(0));
  std::vector<float> Ones(size_t(Blocks) * Threads * Items, 1);
  Buffer In = Exit(D.upload(Ones));
  Buffer Out = Exit(D.upload(Ones));
  auto Launch = [&] {
    Exit(Q.run(Exit(P.kernel(C.Kernel)), {.Grid = {Blocks}, .Block = {Threads}},
               {In, Out, Items}));
  };

  // The first launch also compiles.
  Launch();
  auto [Index, Expected] = knownResult(C.Kernel, Threads * Items);
  if (Exit(Out.read<float>())[Index] != Expected)
    return State.SkipWithError("wrong result");
  while (State.KeepRunning())
    Launch();
  State.SetItemsProcessed(State.iterations() * int64_t(Ones.size()));
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  for (const DeviceInfo &Target : listDevices())
    for (StringRef Kernel : {"reduction", "scan", "softmax"})
      for (StringRef Strategy : {"sub-groups", "local-memory", "resumable"}) {
        if (Strategy == "sub-groups" && !Target.Best.SubGroups)
          continue;
        std::string Name =
            formatv("{0}/{1}/{2}", Target.Platform, Kernel, Strategy);
        benchmark::RegisterBenchmark(Name, runKernel,
                                     Case{Target, Kernel, Strategy})
            ->ArgName("items")
            ->Arg(1)
            ->Arg(8)
            ->MeasureProcessCPUTime()
            ->Unit(benchmark::kMillisecond);
      }
  benchmark::RunSpecifiedBenchmarks();
}
