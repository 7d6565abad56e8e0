//===- RuntimeBench.cpp - What the runtime adds ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Times a launch against the bare OpenCL calls for the same SPIR-V, and running
// one kernel of a large module against parsing that module. After a kernel that
// can trap, the runtime also reads the status, which the bare host does not.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Queue.h"
#include "llvm/Support/FormatVariadic.h"
#include <CL/cl.h>
#include <benchmark/benchmark.h>
#include <chrono>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static const ExitOnError Exit("error: ");

static std::string makeModule(unsigned Kernels, unsigned Additions,
                              bool CanTrap = false) {
  std::string Text = ".version 8.0\n.target sm_80\n.address_size 64\n";
  for (unsigned Index : seq(Kernels)) {
    Text += ".entry k" + std::to_string(Index) +
            "(.param .u64 data) {\n.reg .b64 %at;\n.reg .b32 %x;\n"
            "ld.param.u64 %at, [data];\nld.global.u32 %x, [%at];\n";
    for (unsigned Addition : seq(Additions))
      Text += formatv("mad.lo.u32 %x, %x, %x, {0};\n", Addition + Index);
    // In the first kernel, data that starts as zero never becomes odd.
    if (CanTrap)
      Text += ".reg .pred %odd;\n.reg .b32 %bit;\nand.b32 %bit, %x, 1;\n"
              "setp.ne.u32 %odd, %bit, 0;\n@%odd trap;\n";
    Text += "st.global.u32 [%at], %x;\n}\n";
  }
  return Text;
}

static double secondsOf(function_ref<void()> Work) {
  auto Start = std::chrono::steady_clock::now();
  Work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

static double median(std::vector<double> &Values) {
  sort(Values);
  return Values[Values.size() / 2];
}

namespace {
/// The least that a host does for each launch: one cl_mem, and no profiling.
struct BareHost {
  BareHost(const DeviceInfo &Target, StringRef SPIRV, bool CanTrap) {
    std::array<cl_platform_id, 16> Platforms = {};
    cl_uint Count = 0;
    clGetPlatformIDs(Platforms.size(), Platforms.data(), &Count);
    cl_device_id Device = nullptr;
    for (cl_platform_id Platform : ArrayRef(Platforms).take_front(Count)) {
      char Name[256] = {};
      clGetPlatformInfo(Platform, CL_PLATFORM_NAME, sizeof(Name), Name,
                        nullptr);
      if (Name == Target.Platform)
        clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, nullptr);
    }
    CL = clCreateContext(nullptr, 1, &Device, nullptr, nullptr, nullptr);
    Commands = clCreateCommandQueueWithProperties(CL, Device, nullptr, nullptr);
    Built = clCreateProgramWithIL(CL, SPIRV.data(), SPIRV.size(), nullptr);
    clBuildProgram(Built, 1, &Device, "", nullptr, nullptr);
    Entry = clCreateKernel(Built, "k0", nullptr);
    Data = zeros();
    // A kernel that can trap takes a context, for its status.
    if (CanTrap)
      Status = zeros();
  }
  BareHost(const BareHost &) = delete;
  ~BareHost() {
    clReleaseMemObject(Data);
    if (Status)
      clReleaseMemObject(Status);
    clReleaseKernel(Entry);
    clReleaseProgram(Built);
    clReleaseCommandQueue(Commands);
    clReleaseContext(CL);
  }

  cl_mem zeros() const {
    char Zeros[16] = {};
    return clCreateBuffer(CL, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                          sizeof(Zeros), Zeros, nullptr);
  }

  void launch() const {
    const size_t One[] = {1, 1, 1};
    if (clSetKernelArg(Entry, 0, sizeof(cl_mem),
                       static_cast<const void *>(&Data)) ||
        (Status && clSetKernelArg(Entry, 1, sizeof(cl_mem),
                                  static_cast<const void *>(&Status))) ||
        clEnqueueNDRangeKernel(Commands, Entry, 3, nullptr, One, One, 0,
                               nullptr, nullptr))
      Exit(createStringError("the bare launch failed"));
  }

  cl_context CL;
  cl_command_queue Commands;
  cl_program Built;
  cl_kernel Entry;
  cl_mem Data;
  cl_mem Status = nullptr;
};
} // namespace

static void launch(benchmark::State &S, const DeviceInfo &Target,
                   MemoryKind Kind) {
  int64_t Allocations = S.range(0), Batch = S.range(1);
  bool CanTrap = S.range(2);
  Context C =
      Exit(Context::open({.Platform = Target.Platform, .Memory = Kind}));
  std::string Text = makeModule(1, 1, CanTrap);
  MemoryBufferRef Source(Text, "launch.ptx");
  Kernel K = Exit(Exit(Program::load(C, Source, C.defaults())).kernel(""));
  Queue Q = Exit(Queue::create(C));
  std::vector<Buffer> Live(Allocations);
  for (Buffer &B : Live)
    B = Exit(C.allocate(64 << 10));
  Exit(Live.back().write(KernelArg(0U).bytes()));
  BareHost Bare(Target, C.translate(Source, C.defaults()).Output, CanTrap);

  std::vector<double> Ours, Theirs;
  for (auto _ : S) {
    Ours.push_back(secondsOf([&] {
      for (int64_t Done = 0; Done != Batch; ++Done)
        Exit(Q.launch(K, {}, {Live.back()}));
      Exit(Q.synchronize());
    }));
    Theirs.push_back(secondsOf([&] {
      for (int64_t Done = 0; Done != Batch; ++Done)
        Bare.launch();
      clFinish(Bare.Commands);
    }));
  }
  S.counters["us"] = 1e6 * median(Ours) / double(Batch);
  S.counters["ratio"] = median(Ours) / median(Theirs);
}

static void loadLarge(benchmark::State &S, const DeviceInfo &Target) {
  std::string Text = makeModule(4200, 200);
  MemoryBufferRef Source(Text, "large.ptx");
  Context C =
      Exit(Context::open({.Platform = Target.Platform, .CacheFolder = ""}));
  Queue Q = Exit(Queue::create(C));
  Buffer Data = Exit(C.zeros(4));
  std::vector<double> Parse, Whole;
  for (auto _ : S) {
    Program P;
    Parse.push_back(
        secondsOf([&] { P = Exit(Program::load(C, Source, C.defaults())); }));
    std::string Name = "k" + std::to_string(Whole.size());
    Whole.push_back(Parse.back() + secondsOf([&] {
                      Exit(Q.run(Exit(P.kernel(Name)), {}, {Data}));
                    }));
  }
  S.counters["MB"] = double(Text.size()) / 1e6;
  S.counters["load_ms"] = 1e3 * median(Parse);
  S.counters["ratio"] = median(Whole) / median(Parse);
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  for (const DeviceInfo &Target : listDevices()) {
    for (MemoryKind Kind : Target.Memories)
      benchmark::RegisterBenchmark(formatv("{0}/launch/{1}", Target.Platform,
                                           MemoryNames[size_t(Kind)].first)
                                       .str(),
                                   launch, Target, Kind)
          ->ArgNames({"allocations", "batch", "can_trap"})
          ->ArgsProduct({{1, 5000}, {1, 100}, {0, 1}})
          ->Iterations(300);
    benchmark::RegisterBenchmark(Target.Platform + "/load", loadLarge, Target)
        ->Iterations(5)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::RunSpecifiedBenchmarks();
}
