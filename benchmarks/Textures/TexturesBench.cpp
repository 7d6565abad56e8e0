//===- TexturesBench.cpp - What a fetch costs -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs each kernel in turn with a twin that reads memory by hand. The counter
// `ratio` is the kernel's least time over the twin's. With `any_mode`, the
// runtime is not told that the handle is one, as when a kernel loads it.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Queue.h"
#include "ptx2spv/Runtime/Texture.h"
#include "llvm/Support/MemoryBuffer.h"
#include <benchmark/benchmark.h>
#include <random>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static constexpr uint32_t Side = 2048, Count = Side * Side, Threads = 256;

static TextureDescriptor describe(const Buffer &Image, bool IsBilinear) {
  TextureDescriptor D = {.Width = IsBilinear ? Side : Count,
                         .Height = IsBilinear ? Side : 0};
  D.Mode.setFormat(1, sizeof(float), Encoding::Float);
  D.Mode.set(IsBilinear ? TextureMode::LinearFilter
                        : TextureMode::LinearMemory);
  for (unsigned Axis : {0, 1})
    D.Mode.setAddressMode(Axis, AddressMode::Clamp);
  packImages(D, Image.address());
  return D;
}

static void compare(benchmark::State &State, const DeviceInfo &Target,
                    const std::string &Name, bool IsKnown) {
  ExitOnError Exit("error: ");
  auto Source = Exit(errorOrToExpected(MemoryBuffer::getFile(KERNELS)));
  Context C =
      Exit(Context::open({.Platform = Target.Platform, .Device = Target.Name}));
  Program P = Exit(Program::load(C, Source->getMemBufferRef(), C.defaults()));
  Queue Q = Exit(Queue::create(C));

  // As in a sparse matrix, each index is near its own place.
  std::vector<float> Texels(Count);
  std::vector<uint32_t> Indices(Count);
  std::minstd_rand Random;
  for (auto [Place, Texel, Index] : enumerate(Texels, Indices)) {
    Texel = float(Random() % 1000);
    Index = (Place + Random() % Side) % Count;
  }
  Buffer Image = Exit(C.upload(Texels)), Order = Exit(C.upload(Indices));
  TextureDescriptor D = describe(Image, Name == "bilinear");
  Texture Known = Exit(Texture::create(C, D));
  Buffer Unknown = Exit(C.upload(bytesOf(D)));
  Address Handle = IsKnown ? Known.handle() : Unknown.address();

  Kernel Kernels[] = {Exit(P.kernel(Name)), Exit(P.kernel(Name + "_twin"))};
  Buffer Outs[] = {Exit(C.zeros(Image.size())), Exit(C.zeros(Image.size()))};
  double Least[] = {HUGE_VAL, HUGE_VAL};
  auto LaunchBoth = [&] {
    for (auto [K, Out, Best] : zip(Kernels, Outs, Least))
      Best = std::min(Best, Exit(Q.run(K, {{Count / Threads}, {Threads}},
                                       {Handle, Image, Order, Out, Side})));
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
  for (const DeviceInfo &Target : listDevices())
    for (bool IsKnown : {true, false})
      for (std::string Name : {"bilinear", "in_order", "indexed"})
        benchmark::RegisterBenchmark(Target.Platform + "/" + Name +
                                         (IsKnown ? "" : "/any_mode"),
                                     compare, Target, Name, IsKnown)
            ->Iterations(30)
            ->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
