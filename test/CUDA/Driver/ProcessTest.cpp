//===- ProcessTest.cpp - Long runs, forks and exits -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <malloc.h>
#include <sys/wait.h>

using ProcessTest = DriverTest;

/// The bytes that \p Turns calls of \p Work keep, after a tenth as many.
static int64_t growthOf(unsigned Turns,
                        const std::function<void(unsigned)> &Work) {
  auto BytesAfter = [&](unsigned First, unsigned Count) -> int64_t {
    for (unsigned Turn = First; Turn < First + Count; ++Turn)
      Work(Turn);
    OK(cuCtxSynchronize());
    struct mallinfo2 Heap = mallinfo2();
    return Heap.uordblks + Heap.hblkhd;
  };
  int64_t Before = BytesAfter(0, Turns / 10);
  return BytesAfter(Turns / 10, Turns) - Before;
}

TEST_F(ProcessTest, LaunchesLeaveNothing) {
  CUstream S = stream();
  auto Launch = [&](unsigned Turn) {
    OK(affine(Data, 1, 1, S));
    if (Turn % 500 == 0)
      OK(cuStreamSynchronize(S));
  };
  EXPECT_LT(growthOf(100000, Launch), 1 << 20);
  EXPECT_EQ(read(Data), all(110001));
}

TEST_F(ProcessTest, ModulesLeaveNothing) {
  auto Load = [&](unsigned) {
    CUdeviceptr Count;
    OK(cuModuleLoadData(&Module, Sample.c_str()));
    function("bump");
    OK(cuModuleGetGlobal(&Count, nullptr, Module, "count"));
    EXPECT_EQ(read(Count, 1), Words{40});
    OK(cuModuleUnload(Module));
  };
  EXPECT_LT(growthOf(1000, Load), 64 << 10);
}

TEST_F(ProcessTest, AForkHasNoDevice) {
  pid_t Child = fork();
  if (Child == 0)
    _exit(cuInit(0) == CUDA_ERROR_NOT_INITIALIZED &&
                  cuMemFree(Data) == CUDA_ERROR_NOT_INITIALIZED
              ? 7
              : 1);
  int Status = 0;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(WEXITSTATUS(Status), 7);
  EXPECT_EQ(read(Data), all(1));
}

TEST_F(ProcessTest, ExitsWithWorkInFlight) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto Leave = [&] {
    CUstream S = stream();
    for (unsigned Turn = 0; Turn < 2000; ++Turn)
      affine(Data, 1, 1, S);
    cuLaunchHostFunc(S, [](void *) { fputs("last", stderr); }, nullptr);
    exit(3);
  };
  EXPECT_EXIT(Leave(), testing::ExitedWithCode(3), "last");
}
