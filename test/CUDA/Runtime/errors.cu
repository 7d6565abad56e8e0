// The last error, sticky errors, resets, and the choice of context.
//
// REQUIRES: device
// RUN: ptx-cc %s -o %t -lcuda
// RUN: ptx-exec %{device} %t 2>&1 | FileCheck %s --implicit-check-not=line
// RUN: ptx-exec --platform=absent %t no-device

#include "Inputs/expect.h"
#include <atomic>
#include <cuda.h>
#include <initializer_list>
#include <thread>

extern "C" cudaError_t cudaIpcCloseMemHandle(void *);

__device__ int Count = 10;

__global__ void bump(bool Trap) {
  if (Trap)
    __trap();
  atomicAdd(&Count, 1);
}

static int bumped() {
  int Value;
  bump<<<1, 32>>>(false);
  OK(cudaMemcpyFromSymbol(&Value, Count, sizeof(Value)));
  return Value;
}

/// The runtime's first call fails, and that is no reason for later ones to.
static void testFirstCallInHostFunction() {
  CUcontext Own;
  EQUAL(cuInit(0), 0);
  EQUAL(cuCtxCreate(&Own, nullptr, 0, 0), 0);
  auto Call = [](void *) { FAILS(cudaFree(nullptr), cudaErrorNotPermitted); };
  EQUAL(cuLaunchHostFunc(nullptr, Call, nullptr), 0);
  EQUAL(cuCtxSynchronize(), 0);
  EQUAL(cuCtxDestroy(Own), 0);
  OK(cudaFree(nullptr));
}

static void testLastError() {
  EQUAL(cudaSetDevice(1), cudaErrorInvalidDevice);
  OK(cudaSetDevice(0));
  std::thread([] { OK(cudaPeekAtLastError()); }).join();
  EQUAL(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EQUAL(cudaGetDevice(nullptr), cudaErrorInvalidValue);
  EQUAL(cudaGetLastError(), cudaErrorInvalidValue);
  OK(cudaGetLastError());

  static std::atomic<bool> Go;
  auto Wait = [](void *) {
    while (!Go)
      std::this_thread::yield();
  };
  OK(cudaLaunchHostFunc(0, Wait, nullptr));
  EQUAL(cudaStreamQuery(0), cudaErrorNotReady);
  OK(cudaGetLastError());
  Go = true;
  OK(cudaDeviceSynchronize());

  // CHECK: cudaIpcCloseMemHandle is not supported
  // CHECK-NOT: cudaIpcCloseMemHandle
  FAILS(cudaIpcCloseMemHandle(nullptr), cudaErrorNotSupported);
  FAILS(cudaIpcCloseMemHandle(nullptr), cudaErrorNotSupported);

  // CHECK: cudaSuccess: no error
  // CHECK-NEXT: cudaErrorInvalidSymbol: invalid device symbol
  // CHECK-NEXT: unrecognized error code: unrecognized error code
  for (auto Error : {cudaSuccess, cudaErrorInvalidSymbol, cudaError_t(11)})
    std::fprintf(stderr, "%s: %s\n", cudaGetErrorName(Error),
                 cudaGetErrorString(Error));
}

static void testReset() {
  int *Old = zeros<int>(1);
  EQUAL(bumped(), 42);
  bump<<<1, 32>>>(true);
  cudaError_t Error = cudaDeviceSynchronize();
  EXPECT(Error != cudaSuccess);
  EQUAL(cudaGetLastError(), Error);
  FAILS(cudaMemset(Old, 0, 1), Error);

  OK(cudaDeviceReset());
  FAILS(cudaFree(Old), cudaErrorInvalidValue);
  EQUAL(bumped(), 42);

  // This thread's context is reset by another, through the other API.
  std::thread([] { EQUAL(cuDevicePrimaryCtxReset(0), 0); }).join();
  EQUAL(bumped(), 42);
}

static void testOwnContext() {
  CUcontext Own, Current;
  EQUAL(cuCtxCreate(&Own, nullptr, 0, 0), 0);
  EQUAL(bumped(), 42);
  EQUAL(cuCtxGetCurrent(&Current), 0);
  EXPECT(Current == Own);
  EQUAL(cuCtxDestroy(Own), 0);
  EQUAL(bumped(), 74);
}

static void testNoDevice() {
  int Devices = 1;
  FAILS(cudaGetDeviceCount(&Devices), cudaErrorNoDevice);
  EQUAL(Devices, 0);
  FAILS(cudaFree(nullptr), cudaErrorNoDevice);
  bump<<<1, 1>>>(false);
  EQUAL(cudaGetLastError(), cudaErrorNoDevice);
}

int main(int Argc, char **) {
  if (Argc > 1) {
    testNoDevice();
    return 0;
  }
  testFirstCallInHostFunction();
  testLastError();
  testReset();
  testOwnContext();
}
