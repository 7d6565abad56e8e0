// The usual block reduction, whose last step only the first warp takes. PoCL's
// own sub-groups get that wrong. The shuffles are in a called function.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} %{each-strategy} %t.ptx --block=1024 's32[1]' | FileCheck %s
// CHECK: arg0: 523776{{$}}

#include "Inputs/warp.h"

KERNEL reduce(int *Out) {
  __shared__ int Partial[32];
  int Sum = warpSum(threadIdx.x);
  if (lane() == 0)
    Partial[threadIdx.x / 32] = Sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    Sum = warpSum(Partial[threadIdx.x]);
    if (threadIdx.x == 0)
      *Out = Sum;
  }
}
