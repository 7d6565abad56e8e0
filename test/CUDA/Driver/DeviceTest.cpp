//===- DeviceTest.cpp - Devices, contexts and errors ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <dlfcn.h>

using DeviceTest = DriverTest;

TEST_F(DeviceTest, PassesForOneGPU) {
  int Count = 0;
  OK(cuDeviceGetCount(&Count));
  EXPECT_EQ(Count, 1);
  CUdevice Device;
  FAILS(cuDeviceGet(&Device, 1), INVALID_DEVICE);
  FAILS(cuDeviceGetCount(nullptr), INVALID_VALUE);
  EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR), 9);
  EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH), 1);
  EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH), 0);
  EXPECT_GT(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), 0);
  char Name[4];
  OK(cuDeviceGetName(Name, sizeof(Name), 0));
  EXPECT_EQ(strlen(Name), 3U);
}

TEST_F(DeviceTest, KeepsNothingInItsCache) {
  size_t Size = 1;
  OK(cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 1 << 20));
  OK(cuCtxGetLimit(&Size, CU_LIMIT_PERSISTING_L2_CACHE_SIZE));
  EXPECT_EQ(Size, 0U);
  OK(cuCtxResetPersistingL2Cache());
}

TEST_F(DeviceTest, FindsEachVersionOfAFunction) {
  auto Find = [](const char *Name, int Version, unsigned Flags = 0) {
    void *Address = &Flags;
    OK(cuGetProcAddress(Name, &Address, Version, Flags, nullptr));
    return Address;
  };
  auto Symbol = [](const char *Name) { return dlsym(RTLD_DEFAULT, Name); };
  EXPECT_EQ(Find("cuMemAlloc", 12000), Symbol("cuMemAlloc_v2"));
  EXPECT_EQ(Find("cuCtxCreate", 11040), Symbol("cuCtxCreate_v3"));
  EXPECT_EQ(Find("cuMemcpyHtoD", 13000, 2), Symbol("cuMemcpyHtoD_v2_ptds"));
  EXPECT_NE(Find("cuMemcpyHtoD", 13000, 2), Find("cuMemcpyHtoD", 13000));
  EXPECT_EQ(Find("cuLibraryUnload", 11080), nullptr);
  EXPECT_EQ(Find("cuAbsent", 13000), nullptr);

  auto *Stub = reinterpret_cast<CUresult (*)()>(Find("cuMemCreate", 13000));
  testing::internal::CaptureStderr();
  FAILS(Stub(), NOT_SUPPORTED);
  FAILS(Stub(), NOT_SUPPORTED);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "ptx2spv: cuMemCreate is not supported\n");
}

TEST_F(DeviceTest, KeepsAStackOfContexts) {
  CUcontext Primary, Current;
  OK(cuDevicePrimaryCtxRetain(&Primary, 0));
  OK(cuCtxPushCurrent(Primary));
  CUdeviceptr Own;
  OK(cuMemAlloc(&Own, Bytes));
  FAILS(affine(Own, 1, 1), INVALID_HANDLE);
  OK(cuMemcpyPeer(Own, Primary, Data, Context, Bytes));
  EXPECT_EQ(read(Own), all(1));

  OK(cuDevicePrimaryCtxRelease(0));
  FAILS(cuCtxSynchronize(), CONTEXT_IS_DESTROYED);
  FAILS(cuDevicePrimaryCtxRelease(0), INVALID_CONTEXT);
  OK(cuCtxPopCurrent(nullptr));
  OK(cuCtxGetCurrent(&Current));
  EXPECT_EQ(Current, Context);
  FAILS(cuMemFree(Own), INVALID_VALUE);
  OK(cuCtxSetCurrent(nullptr));
  FAILS(cuMemAlloc(&Own, 1), INVALID_CONTEXT);
}

TEST_F(DeviceTest, OnlyAKernelsFailureSticks) {
  FAILS(launch(function("bump"), 2048), INVALID_VALUE);
  OK(cuCtxSynchronize());

  // It reaches a stream that only waited for the kernel.
  CUstream Failing = stream(), Waiting = stream();
  CUevent Done = event();
  OK(launch(function("stop"), 1, Failing));
  OK(cuEventRecord(Done, Failing));
  OK(cuStreamWaitEvent(Waiting, Done, 0));
  FAILS(cuStreamSynchronize(Waiting), LAUNCH_FAILED);
  FAILS(cuMemFree(Data), LAUNCH_FAILED);
  FAILS(cuEventQuery(Done), LAUNCH_FAILED);
  FAILS(affine(Data, 1, 1), LAUNCH_FAILED);

  CUcontext Fresh;
  OK(cuCtxCreate(&Fresh, 0, 0));
  OK(cuCtxSynchronize());
  OK(cuCtxDestroy(Fresh));
}

TEST_F(DeviceTest, AFailureStopsHostFunctionsButNotCallbacks) {
  CUstream S = stream();
  CUresult Told = CUDA_SUCCESS;
  bool HasRun = false;
  OK(launch(function("stop"), 1, S));
  OK(cuLaunchHostFunc(
      S, [](void *To) { *static_cast<bool *>(To) = true; }, &HasRun));
  // The failure may be known by now.
  CUresult Added = cuStreamAddCallback(
      S,
      [](CUstream, CUresult R, void *To) { *static_cast<CUresult *>(To) = R; },
      &Told, 0);
  OK(cuCtxDestroy(Context));
  OK(cuCtxCreate(&Context, 0, 0));
  EXPECT_FALSE(HasRun);
  FAILS(Added ? Added : Told, LAUNCH_FAILED);
}

TEST_F(DeviceTest, NamesErrors) {
  const char *Text = "";
  OK(cuGetErrorName(CUDA_ERROR_ASSERT, &Text));
  EXPECT_STREQ(Text, "CUDA_ERROR_ASSERT");
  FAILS(cuGetErrorString(CUresult(1000), &Text), INVALID_VALUE);
  EXPECT_EQ(Text, nullptr);
}
