// Each way to launch a kernel, and what can be asked about one.
//
// REQUIRES: device
// RUN: ptx-cc %s -o %t -lcuda
// RUN: ptx-exec %{device} %t
//
// nvcc's stubs make other calls than Clang's.
// RUN: %if nvcc %{ ptx-exec nvcc -ccbin %cxx -allow-unsupported-compiler %s -o %t -lcuda %}
// RUN: %if nvcc %{ ptx-exec %{device} %t %}

#include "Inputs/expect.h"
#include <cstring>
#include <cuda.h>

static int *Total;

extern "C" __global__ void __launch_bounds__(128) add(char Step, int *To) {
  atomicAdd(To, Step);
}

/// What has been added since the last call.
static int added() {
  OK(cudaGetLastError());
  int Sum = fetch(Total);
  OK(cudaMemset(Total, 0, sizeof(int)));
  return Sum;
}

static char launchInside() {
  add<<<1, 7>>>(1, Total);
  return 2;
}

static void testSpellings() {
  add<<<dim3(2, 3), dim3(8, 4, 2)>>>(1, Total);
  EQUAL(added(), 384);
  add<<<2, 50>>>(launchInside(), Total);
  EQUAL(added(), 207);

  char Step = 3;
  void *Arguments[] = {&Step, &Total};
  OK(cudaLaunchKernel(add, 2, 64, Arguments));
  EQUAL(added(), 384);

  cudaKernel_t Handle;
  OK(cudaGetKernel(&Handle, add));
  OK(cudaLaunchKernel(Handle, 1, 64, Arguments));
  EQUAL(added(), 192);

  cudaLaunchAttribute Priority = {cudaLaunchAttributePriority};
  cudaLaunchConfig_t Config = {3, 32, 0, cudaStreamLegacy, &Priority, 1};
  OK(cudaLaunchKernelEx(&Config, add, 5.0, Total));
  EQUAL(added(), 480);

  cudaFunction_t Function;
  OK(cudaGetFuncBySymbol(&Function, (const void *)add));
  EQUAL(cuLaunchKernel(Function, 1, 1, 1, 10, 1, 1, 0, 0, Arguments, 0), 0);
  EQUAL(added(), 30);

#ifdef __PTX_CC__
  // What Clang emits if it knows of no toolkit's version.
  OK(cudaConfigureCall(2, 16, 0, 0));
  OK(cudaSetupArgument(&Step, sizeof(Step), 0));
  OK(cudaSetupArgument(&Total, sizeof(Total), 8));
  OK(cudaLaunch((const void *)add));
  EQUAL(added(), 96);
  FAILS(cudaLaunch((const void *)add), cudaErrorMissingConfiguration);
#endif
}

static void testMistakes() {
  add<<<0, 1>>>(1, Total);
  EQUAL(cudaGetLastError(), cudaErrorInvalidConfiguration);
  add<<<1, dim3(32, 33)>>>(1, Total);
  EQUAL(cudaGetLastError(), cudaErrorInvalidConfiguration);
  add<<<dim3(1, 65536), 1>>>(1, Total);
  EQUAL(cudaGetLastError(), cudaErrorInvalidConfiguration);
  add<<<1, 1, size_t(1) << 32>>>(1, Total);
  EQUAL(cudaGetLastError(), cudaErrorInvalidValue);
  FAILS(cudaLaunchKernel(added, 1, 1, nullptr), cudaErrorInvalidDeviceFunction);
  EQUAL(added(), 0);
}

static void testQueries() {
  cudaFuncAttributes Attributes;
  OK(cudaFuncSetAttribute(add, cudaFuncAttributeMaxDynamicSharedMemorySize,
                          64));
  OK(cudaFuncGetAttributes(&Attributes, add));
  EQUAL(Attributes.maxThreadsPerBlock, 128);
  EQUAL(Attributes.maxDynamicSharedSizeBytes, 64);

  const char *Name;
  size_t Offset, Size;
  OK(cudaFuncGetName(&Name, add));
  EQUAL(std::strcmp(Name, "add"), 0);
  OK(cudaFuncGetParamInfo((const void *)add, 1, &Offset, &Size));
  EXPECT(Offset == 8 && Size == 8);

  int Grid, Block, Blocks;
  cudaDeviceProp Device;
  OK(cudaGetDeviceProperties(&Device, 0));
  OK(cudaOccupancyMaxPotentialBlockSize(&Grid, &Block, add, 0, 100));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, add, Block, 0));
  EXPECT(Block >= 32 && Block <= 100);
  EQUAL(Grid, Blocks * Device.multiProcessorCount);
}

static void testLibrary() {
  const char *PTX = R"(
    .version 8.0
    .target sm_80
    .address_size 64
    .visible .global .u32 count = 40;
    .visible .entry bump() { red.global.add.u32 [count], 1; ret; })";
  cudaLibrary_t Library;
  cudaKernel_t Bump;
  int *Count;
  OK(cudaLibraryLoadData(&Library, PTX, 0, 0, 0, 0, 0, 0));
  FAILS(cudaLibraryGetKernel(&Bump, Library, "x"), cudaErrorSymbolNotFound);
  OK(cudaLibraryGetKernel(&Bump, Library, "bump"));
  OK(cudaLibraryGetGlobal(&Count, nullptr, Library, "count"));
  OK(cudaLaunchKernel(Bump, 1, 64, nullptr));
  EQUAL(fetch(Count), 104);
  OK(cudaLibraryUnload(Library));
}

int main() {
  Total = zeros<int>(1);
  testSpellings();
  testMistakes();
  testQueries();
  testLibrary();
}
