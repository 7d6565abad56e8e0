//===- ThreadTest.cpp - Many threads at once ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Install/fetch-content.test also runs these under ThreadSanitizer.
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <thread>

namespace {
class ThreadTest : public DriverTest {
protected:
  void onThreads(uint32_t Count, const std::function<void(uint32_t)> &Work) {
    std::vector<std::jthread> Workers;
    for (uint32_t Id = 0; Id < Count; ++Id)
      Workers.emplace_back([&, Id] {
        OK(cuCtxSetCurrent(Context));
        Work(Id);
      });
  }
};
} // namespace

TEST_F(ThreadTest, ShareAContext) {
  onThreads(8, [&](uint32_t Id) {
    for (unsigned Turn = 0; Turn < 40; ++Turn) {
      CUstream S = Id % 2 ? CU_STREAM_PER_THREAD : stream(Turn % 2);
      CUevent Done = event();
      CUdeviceptr Own;
      OK(cuMemAllocAsync(&Own, Bytes, S));
      OK(cuMemcpyHtoDAsync(Own, all(Id).data(), Bytes, S));
      OK(affine(Own, 3, Turn, S));
      OK(launch(function("bump"), 1, S));
      OK(cuLaunchHostFunc(S, [](void *) {}, nullptr));
      OK(cuEventRecord(Done, S));
      OK(cuEventSynchronize(Done));
      EXPECT_EQ(read(Own), all(3 * Id + Turn));
      OK(Turn % 3 ? cuMemFreeAsync(Own, S) : cuMemFree(Own));
      OK(cuEventDestroy(Done));
      if (S != CU_STREAM_PER_THREAD)
        OK(cuStreamDestroy(S));
    }
  });
  CUdeviceptr Count;
  OK(cuModuleGetGlobal(&Count, nullptr, Module, "count"));
  EXPECT_EQ(read(Count, 1), Words{40 + 8 * 40});
}

TEST_F(ThreadTest, ShareALibraryAmongContexts) {
  CUlibrary Library;
  CUkernel Bump;
  OK(cuLibraryLoadData(&Library, Sample.c_str(), nullptr, nullptr, 0, nullptr,
                       nullptr, 0));
  OK(cuLibraryGetKernel(&Bump, Library, "bump"));
  onThreads(4, [&](uint32_t Id) {
    for (uint32_t Turn = 1; Turn < 4; ++Turn) {
      CUcontext Own;
      CUmodule Unused;
      CUdeviceptr Count;
      OK(cuCtxCreate(&Own, 0, 0));
      OK(cuModuleLoadData(&Unused, Sample.c_str()));
      OK(cuModuleGetGlobal(&Count, nullptr, Unused, "count"));
      for (uint32_t Launch = 0; Launch < Id + Turn; ++Launch)
        OK(launch(reinterpret_cast<CUfunction>(Bump)));
      OK(cuModuleUnload(Unused));
      OK(cuLibraryGetGlobal(&Count, nullptr, Library, "count"));
      EXPECT_EQ(read(Count, 1), Words{40 + Id + Turn});
      OK(cuCtxDestroy(Own));
    }
  });
  OK(cuLibraryUnload(Library));
}

TEST_F(ThreadTest, NoWorkComesBetweenTheNodesOfAGraph) {
  constexpr uint32_t Workers = 4, Turns = 100, Steps = 4;
  onThreads(Workers, [&](uint32_t Id) {
    CUstream S = stream();
    CUgraph Graph = capture(S, [&] {
      for (uint32_t Step = 0; Step < Steps; ++Step) {
        OK(affine(Data, 3, 0, S));
        OK(affine(Data, 1, 2, S));
      }
    });
    CUgraphExec Exec = instantiate(Graph);
    // The legacy stream takes turns with a blocking stream too.
    for (uint32_t Turn = 0; Turn < Turns; ++Turn)
      OK(cuGraphLaunch(Exec, Id ? nullptr : CU_STREAM_PER_THREAD));
    OK(cuGraphExecDestroy(Exec));
    OK(cuGraphDestroy(Graph));
  });
  uint32_t Expected = 1;
  for (uint32_t Step = 0; Step < Workers * Turns * Steps; ++Step)
    Expected = 3 * Expected + 2;
  EXPECT_EQ(read(Data), all(Expected));
}

TEST_F(ThreadTest, AllHearOfAFailure) {
  CUevent Done = event();
  CUstream Failing = stream();
  OK(launch(function("stop"), 1, Failing));
  OK(cuEventRecord(Done, Failing));
  onThreads(8, [&](uint32_t Id) {
    FAILS(Id % 2 ? cuEventSynchronize(Done) : cuCtxSynchronize(),
          LAUNCH_FAILED);
  });
}
