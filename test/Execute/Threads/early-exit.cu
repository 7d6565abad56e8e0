// Threads leave before a barrier: by `return`, which both runtimes get wrong by
// themselves, and by `exit` two calls down. Those that stay keep their private
// memory at one address, and their copy of a struct parameter.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} %{each-strategy} %t.ptx --block=100 's32[8]' bytes:0700000009000000 | FileCheck %s
//
// The same from IR, with line information.
// RUN: %clang_cuda -O2 -g -S -emit-llvm %s -o %t.ll
// RUN: ptx-run %{device} -g %t.ll --block=100 's32[8]' bytes:0700000009000000 | FileCheck %s
//
// Threads 0, 2, 4 and 6 stay. Each gives 4 * 1000 + its neighbour * 100 + 7 or 9.
// CHECK: arg0: 4207 0 4409 0 4607 0 4009 0{{$}}

#include "Inputs/warp.h"

struct Pair {
  int Values[2];
};

__attribute__((noinline)) __device__ void leave() { __nvvm_exit(); }

__attribute__((noinline)) __device__ int halfOfEven(int V) {
  if (V % 2)
    leave();
  return V / 2;
}

KERNEL exits(int *Out, Pair P) {
  __shared__ int Slots[4];
  __shared__ int *volatile Addresses[4];
  if (threadIdx.x >= 8)
    return;
  int Index = halfOfEven(threadIdx.x);
  int Private = 0;
  Addresses[Index] = &Private;
  Slots[Index] = threadIdx.x;
  int Staying = __nvvm_bar0_popc(1);
  *Addresses[Index] = Slots[(Index + 1) % 4];
  __syncthreads();
  Out[threadIdx.x] = Staying * 1000 + Private * 100 + P.Values[Index % 2];
}
