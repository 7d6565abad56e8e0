// Which stream a null stream is, with and without a stream for each thread.
//
// REQUIRES: device
// RUN: ptx-cc %s -o %t
// RUN: ptx-exec %{device} %t legacy
// RUN: ptx-cc %s -o %t --default-stream per-thread
// RUN: ptx-exec %{device} %t
// RUN: ptx-cc %s -o %t -DCUDA_API_PER_THREAD_DEFAULT_STREAM
// RUN: ptx-exec %{device} %t

#include "Inputs/expect.h"
#include <atomic>
#include <thread>

__global__ void add(int *To) { atomicAdd(To, 1); }

static std::atomic<bool> Go;

static void hold(cudaStream_t, cudaError_t Status, void *) {
  OK(Status);
  while (!Go)
    std::this_thread::yield();
}

int main(int Argc, char **) {
  bool IsLegacy = Argc > 1;
  int *Total = zeros<int>(1);
  unsigned long long Default, Named;
  OK(cudaStreamGetId(0, &Default));
  OK(cudaStreamGetId(IsLegacy ? cudaStreamLegacy : cudaStreamPerThread,
                     &Named));
  EQUAL(Default, Named);

  // The legacy stream would wait for this one for ever.
  cudaStream_t Held;
  OK(cudaStreamCreate(&Held));
  OK(cudaStreamAddCallback(Held, hold, nullptr, 0));
  if (IsLegacy) {
    cudaEvent_t After;
    OK(cudaEventCreate(&After));
    add<<<1, 32>>>(Total);
    OK(cudaEventRecord(After));
    EQUAL(cudaEventQuery(After), cudaErrorNotReady);
    Go = true;
    EQUAL(fetch(Total), 32);
    return 0;
  }

  cudaLaunchConfig_t Config = {1, 32};
  void *Arguments[] = {&Total};
  OK(cudaMemset(Total, 1, 1));
  add<<<1, 32>>>(Total);
  OK(cudaLaunchKernel(add, 1, 32, Arguments));
  OK(cudaLaunchKernelEx(&Config, add, Total));
  EQUAL(fetch(Total), 97);
  std::thread([&] {
    OK(cudaStreamGetId(0, &Named));
    EXPECT(Named != Default);
  }).join();
  Go = true;
  OK(cudaDeviceSynchronize());
}
