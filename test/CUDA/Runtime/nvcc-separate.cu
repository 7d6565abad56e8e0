// What only nvcc's stubs do: its device link, and its managed variables.
//
// REQUIRES: device, nvcc
// DEFINE: %{nvcc} = ptx-exec nvcc -ccbin %cxx -allow-unsupported-compiler --default-stream per-thread
// RUN: %{nvcc} -dc -DCALLEE %s -o %t.o
// RUN: %{nvcc} -rdc=true %s %t.o -o %t
// RUN: ptx-exec %{device} %t

#include "Inputs/expect.h"

#ifdef CALLEE
__managed__ int Total = 3;
__device__ int Step = 1;
__device__ void addStep() { atomicAdd(&Total, Step); }
#else
extern __managed__ int Total;
extern __device__ int Step;
__device__ void addStep();

__global__ void run() { addStep(); }

int main() {
  EQUAL(Total++, 3);
  int Value = 2;
  OK(cudaMemcpyToSymbol(Step, &Value, sizeof(Value)));
  run<<<2, 32>>>();
  OK(cudaMemcpyFromSymbol(&Value, Total, sizeof(Value)));
  EQUAL(Value, 132);
  EQUAL(Total, 132);
}
#endif
