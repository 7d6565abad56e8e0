// Threads wait for each other through memory, against the order in which a
// device would run them. Unoptimised, the waits pass through calls and variables.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} %{each-strategy} %t.ptx --block=40 's32[3]' | FileCheck %s
// RUN: %clang_cuda -O0 -S %s -o %t.O0.ptx
// RUN: ptx-run %{device} %t.O0.ptx --block=40 's32[3]' | FileCheck %s
// RUN: %{each-device} ptx-run %t.ptx --block=40 --fixed-block=40 --max-work-group=16 's32[3]' | FileCheck %s
// CHECK: arg0: 780 40 1{{$}}

#include "Inputs/warp.h"

__attribute__((noinline)) __device__ int peek(volatile int *Word) {
  return *Word;
}

KERNEL waits(int *Out) {
  __shared__ int Turn, Lock;
  if (threadIdx.x == 0) {
    Turn = blockDim.x - 1;
    Lock = 0;
  }
  __syncthreads();

  // The last thread goes first.
  while (peek(&Turn) != threadIdx.x)
    asm volatile("nanosleep.u32 20;");
  Out[0] += threadIdx.x;
  __nvvm_membar_cta();
  *(volatile int *)&Turn = threadIdx.x - 1;
  __syncthreads();

  // The holder of the lock must not wait for the lanes that wait for it.
  while (__nvvm_atom_cas_gen_i(&Lock, 0, 1) != 0) {
  }
  __nvvm_membar_cta();
  Out[1] += 1;
  Out[2] |= __builtin_popcount(activeMask());
  __nvvm_membar_cta();
  __nvvm_atom_xchg_gen_i(&Lock, 0);
}
