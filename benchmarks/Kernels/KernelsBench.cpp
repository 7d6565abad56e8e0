//===- KernelsBench.cpp - Translated against hand-written -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Times each kernel twice on each runtime: CUDA that Clang compiled to PTX and
// we translated, and its twin in OpenCL C. Times are the least of several
// tries: for a launch what the runtime reports, and for a compilation the CPU
// time of the whole process.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Queue.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <benchmark/benchmark.h>
#include <cmath>
#include <map>
#include <random>
#include <sys/resource.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static ExitOnError Exit("kernels-bench: ");

namespace {
struct Case {
  const char *Name;
  Launch Shape;
  int Size;
  /// How far apart the twins' floats may be; 0 for equal bits.
  float Tolerance;
  /// For a twin that works in another way, and so is left out of the means.
  std::optional<Launch> TwinShape;
};

/// One way of building a kernel, and the best that it has done.
struct Contender {
  std::function<Program()> Build;
  Launch Shape;
  double CompileSeconds = HUGE_VAL;
  double RunSeconds = HUGE_VAL;
};
} // namespace

static constexpr unsigned CompileTries = 3;
static constexpr size_t Elements = 1 << 22;
static const Case Kernels[] = {
    {"saxpy", {{Elements / 256}, {256}}, Elements, 1e-6},
    {"stencil", {{64, 256}, {32, 8}}, 2048, 1e-6},
    {"matmul", {{24, 24}, {16, 16}}, 384, 1e-3},
    {"reduction", {{4096}, {256}}, 1 << 20, 1e-3},
    {"histogram", {{256}, {256}}, Elements, 0},
    {"nbody", {{16}, {128}}, 2048, 0.1},
    {"sha256", {{512}, {128}}, 0, 0},
    {"softmax", {{512}, {128}}, 512, 1e-7},
    {"tensor", {{8, 4}, {256}}, 512, 0.05, {{{32, 32}, {16, 16}}}},
};

/// The ratios that have a mean, by platform and then by what they compare.
static std::map<std::string, std::map<std::string, std::vector<double>>> Ratios;

static double cpuSeconds() {
  double Total = 0;
  // PoCL runs the linker.
  for (int Who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage Usage{};
    getrusage(Who, &Usage);
    for (timeval Time : {Usage.ru_utime, Usage.ru_stime})
      Total += double(Time.tv_sec) + 1e-6 * double(Time.tv_usec);
  }
  return Total;
}

static double secondsOf(function_ref<void()> Work) {
  double Start = cpuSeconds();
  Work();
  return cpuSeconds() - Start;
}

static std::string readFile(const Twine &Path) {
  return Exit(errorOrToExpected(MemoryBuffer::getFile(Path)))
      ->getBuffer()
      .str();
}

static bool agree(const Case &K, ArrayRef<float> X, ArrayRef<float> Y) {
  return equal(X, Y, [&](float A, float B) {
    return llvm::bit_cast<uint32_t>(A) == llvm::bit_cast<uint32_t>(B) ||
           std::abs(A - B) < K.Tolerance;
  });
}

/// Clang 19 has no sm_100, so the inline PTX of later GPUs gets its target
/// here.
static std::string readPTX(unsigned GPU) {
  if (GPU == 80)
    return readFile(BINARY_DIR "/kernels.ptx");
  std::string Text = readFile(BINARY_DIR "/kernels-" + Twine(GPU) + ".ptx");
  return formatv(".version 8.7 .target sm_{0}a {1}", GPU,
                 Text.substr(Text.find(".address_size")));
}

static Translation translateFor(const Context &D, const char *Kernel,
                                bool Resumable = false, unsigned GPU = 80) {
  TranslateOptions Options = D.defaults();
  Options.Kernels = {Kernel};
  Options.ForceResumable = Resumable;
  return D.translate(MemoryBufferRef(readPTX(GPU), "k"), Options);
}

/// Gives the seconds that the device took for the one kernel of \p P.
static double run(const Context &D, const Program &P, const Launch &Shape,
                  ArrayRef<KernelArg> Arguments) {
  return Exit(Exit(Queue::create(D)).run(Exit(P.kernel("")), Shape, Arguments));
}

static Buffer randomInput(const Context &D) {
  std::vector<float> Numbers(Elements);
  std::minstd_rand Random;
  for (float &Number : Numbers)
    Number = std::generate_canonical<float, 24>(Random);
  return Exit(D.upload(Numbers));
}

static void compare(benchmark::State &S, const Context &D, const Case &K) {
  Translation T = translateFor(D, K.Name);
  if (!T.Succeeded)
    return S.SkipWithError("refused");
  std::string Source = readFile(SOURCE_DIR "/kernels.cl");
  std::string Flags =
      formatv("-cl-std=CL3.0 -I " SOURCE_DIR " -DONLY_{0}", K.Name);
  Contender Both[] = {
      {[&] { return Exit(Program::loadSPIRV(D, T.Output, T.Reflection)); },
       K.Shape},
      {[&] {
         return Exit(Program::loadOpenCL(D, Source, Flags, T.Reflection));
       },
       K.TwinShape.value_or(K.Shape)}};

  Buffer Input = randomInput(D);
  std::array<std::optional<Program>, 2> Programs;
  std::array<std::vector<float>, 2> Results;
  for (unsigned Try = 0; Try != CompileTries; ++Try)
    for (auto [C, P, Result] : zip(Both, Programs, Results)) {
      Buffer Output = Exit(D.zeros(4 * Elements));
      auto Launch = [&] { run(D, *P, C.Shape, {Input, Output, K.Size}); };
      double Seconds = secondsOf([&] { P = C.Build(); });
      // A runtime may compile at the first launch, so what that takes beyond
      // the second counts too.
      double FirstLaunch = secondsOf(Launch);
      Result = Exit(Output.read<float>());
      Seconds += std::max(FirstLaunch - secondsOf(Launch), 0.0);
      C.CompileSeconds = std::min(C.CompileSeconds, Seconds);
    }
  if (!agree(K, Results[0], Results[1]))
    return S.SkipWithError("the twins disagree");

  // Taking turns gives both the same machine.
  Buffer Output = Exit(D.zeros(4 * Elements));
  for (auto _ : S)
    for (auto [C, P] : zip(Both, Programs))
      C.RunSeconds =
          std::min(C.RunSeconds, run(D, *P, C.Shape, {Input, Output, K.Size}));

  auto Report = [&](const std::string &Name, double Contender::*Seconds) {
    double Ratio = Both[0].*Seconds / Both[1].*Seconds;
    S.counters[Name + "_ms"] = 1e3 * Both[0].*Seconds;
    S.counters[Name + "_ratio"] = Ratio;
    if (!K.TwinShape)
      Ratios[D.device().Platform][Name + " time, translated / OpenCL C"]
          .push_back(Ratio);
  };
  Report("run", &Contender::RunSeconds);
  Report("compile", &Contender::CompileSeconds);
}

/// What each level of the checker costs. \p D is open for the checker.
static void compareChecks(benchmark::State &S, const Context &D,
                          const Case &K) {
  static constexpr std::pair<CheckLevel, const char *> Levels[] = {
      {CheckLevel::Off, "plain"},
      {CheckLevel::Memory, "memory"},
      {CheckLevel::Races, "races"}};
  std::string PTX = readPTX(80);
  std::vector<Program> Programs;
  for (CheckLevel Level : make_first_range(Levels)) {
    TranslateOptions Options = D.defaults();
    Options.Check.Level = Level;
    Programs.push_back(
        Exit(Program::load(D, MemoryBufferRef(PTX, "k"), Options)));
  }

  Buffer Input = randomInput(D), Output = Exit(D.zeros(4 * Elements));
  Queue Q = Exit(Queue::create(D));
  std::vector<double> Times(Programs.size(), HUGE_VAL);
  for (auto _ : S)
    for (auto [P, Least] : zip(Programs, Times))
      Least = std::min(Least, Exit(Q.run(Exit(P.kernel(K.Name)), K.Shape,
                                         {Input, Output, K.Size})));
  S.counters["plain_ms"] = 1e3 * Times.front();
  for (auto [Name, Seconds] :
       drop_begin(zip(make_second_range(Levels), Times))) {
    double Ratio = Seconds / Times.front();
    S.counters[formatv("{0}_ratio", Name)] = Ratio;
    if (!K.TwinShape)
      Ratios[D.device().Platform][formatv("--check={0} / plain", Name)]
          .push_back(Ratio);
  }
}

/// The product `tensor` by `wgmma` and by `tcgen05`, against that by `mma`.
static void compareGPUs(benchmark::State &S, const Context &D) {
  const Case &K = *std::prev(std::end(Kernels));
  static constexpr unsigned GPUs[] = {80, 90, 100};
  Buffer Input = randomInput(D);
  std::vector<Program> Programs;
  std::vector<std::vector<float>> Results;
  for (unsigned GPU : GPUs) {
    Translation T = translateFor(D, K.Name, /*Resumable=*/false, GPU);
    if (!T.Succeeded)
      return S.SkipWithError("refused");
    Programs.push_back(Exit(Program::loadSPIRV(D, T.Output, T.Reflection)));
    Buffer Output = Exit(D.zeros(4 * Elements));
    run(D, Programs.back(), K.Shape, {Input, Output, K.Size});
    Results.push_back(Exit(Output.read<float>()));
    if (!agree(K, Results.front(), Results.back()))
      return S.SkipWithError("the products disagree");
  }

  Buffer Output = Exit(D.zeros(4 * Elements));
  std::vector<double> Times(Programs.size(), HUGE_VAL);
  for (auto _ : S)
    for (auto [P, Least] : zip(Programs, Times))
      Least = std::min(Least, run(D, P, K.Shape, {Input, Output, K.Size}));
  S.counters["sm_80_ms"] = 1e3 * Times.front();
  for (auto [GPU, Seconds] : drop_begin(zip(GPUs, Times)))
    S.counters[formatv("sm_{0}_ratio", GPU)] = Seconds / Times.front();
}

/// How the device's compile time grows with a kernel's matrix instructions.
static void compileUnrolled(benchmark::State &S, const Context &D) {
  Buffer Input = Exit(D.zeros(4 * Elements));
  Buffer Output = Exit(D.zeros(4 * Elements));
  auto Compile = [&](const char *Kernel, bool Resumable) {
    Translation T = translateFor(D, Kernel, Resumable);
    return secondsOf([&] {
      run(D, Exit(Program::loadSPIRV(D, T.Output, T.Reflection)), {{1}, {32}},
          {Input, Output, 0});
    });
  };
  for (auto _ : S) {
    double Seconds = Compile("unrolled_512", /*Resumable=*/false);
    S.counters["seconds"] = Seconds;
    S.counters["over_128"] =
        Seconds / Compile("unrolled_128", /*Resumable=*/false);
    S.counters["over_resumable"] =
        Seconds / Compile("unrolled_512", /*Resumable=*/true);
  }
}

/// The first build in a process also loads the device's compiler.
static void warmUp(const Context &D) {
  Translation T = D.translate(
      MemoryBufferRef(
          ".version 7.0 .target sm_70 .address_size 64 .entry k() { ret; }",
          "k"),
      {});
  run(D, Exit(Program::loadSPIRV(D, T.Output, T.Reflection)), {}, {});
  run(D, Exit(Program::loadOpenCL(D, "kernel void k() {}", "", T.Reflection)),
      {}, {});
}

int main(int Argc, char **Argv) {
  setenv("POCL_KERNEL_CACHE", "0", /*overwrite=*/1);
  benchmark::Initialize(&Argc, Argv);
  for (const DeviceInfo &Info : listDevices()) {
    if (!Info.IsCPU)
      continue;
    ContextOptions Options = {
        .Platform = Info.Platform, .Device = Info.Name, .CacheFolder = ""};
    Context D = Exit(Context::open(Options));
    Options.Check = CheckLevel::Races;
    Context Checked = Exit(Context::open(Options));
    warmUp(D);
    for (const Case &K : Kernels)
      benchmark::RegisterBenchmark(
          formatv("{0}/{1}", K.Name, Info.Platform).str(),
          [D, &K](benchmark::State &S) { compare(S, D, K); })
          ->Iterations(30)
          ->Unit(benchmark::kMillisecond);
    for (const Case &K : Kernels)
      benchmark::RegisterBenchmark(
          formatv("checked/{0}/{1}", K.Name, Info.Platform).str(),
          compareChecks, Checked, K)
          ->Iterations(10)
          ->Unit(benchmark::kMillisecond);
    benchmark::RegisterBenchmark("gpus/" + Info.Platform, compareGPUs, D)
        ->Iterations(30)
        ->Unit(benchmark::kMillisecond);
    benchmark::RegisterBenchmark("unrolled/" + Info.Platform, compileUnrolled,
                                 D)
        ->Iterations(1)
        ->Unit(benchmark::kSecond);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();

  for (auto &[Platform, Measures] : Ratios)
    for (auto &[Measure, All] : Measures) {
      double LogSum = 0;
      for (double Ratio : All)
        LogSum += std::log(Ratio);
      errs() << formatv(
          "{0}, {1}: {2:f2} (geometric mean), {3:f2} at most\n", Platform,
          Measure, std::exp(LogSum / double(All.size())), *max_element(All));
    }
}
