// A debug build leaves the fence, the sleep or the load of a polling loop in a
// function. The first thread waits for the last in each of these ways.
// RUN: %clang_cuda -O1 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -S %s -o %t.O0.ptx
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.O0.ll
// DEFINE: %{arguments} = --block=64 'u32[12]'
// RUN: %{each-device} ptx-run %t.ptx %{arguments} | FileCheck %s
// RUN: ptx-run %{device} %t.O0.ptx %{arguments} | FileCheck %s
// RUN: ptx-run %{device} %t.O0.ll %{arguments} | FileCheck %s
// CHECK: arg0: 1 1 2 2 3 3 4 4 5 5 6 6{{$}}

#include "Inputs/warp.h"

#define CALLED __attribute__((noinline)) __device__

CALLED void fence() { __nvvm_membar_cta(); }
CALLED void sleep() { asm volatile("nanosleep.u32 20;" ::: "memory"); }
CALLED void rest() { sleep(); }
CALLED unsigned peek(unsigned *Word) { return *Word; }
CALLED void refresh(unsigned *Word, unsigned *Copy) {
  fence();
  *Copy = *Word;
}
CALLED unsigned peekPastCache(unsigned *Word) {
  unsigned V;
  asm volatile("ld.cg.u32 %0, [%1];" : "=r"(V) : "l"(Word) : "memory");
  return V;
}

template <typename Fn>
__device__ void handOver(unsigned *Words, unsigned Step, Fn Wait) {
  unsigned *Flag = Words + 2 * Step;
  if (threadIdx.x == 0) {
    Wait(Flag);
    Flag[1] = *Flag;
  }
  if (threadIdx.x == 63) {
    *Flag = Step + 1;
    fence();
  }
  __syncthreads();
}

KERNEL waits(unsigned *Words) {
  handOver(Words, 0, [](unsigned *Flag) {
    while (!*Flag)
      fence();
  });
  handOver(Words, 1, [](unsigned *Flag) {
    while (!*Flag)
      rest();
  });
  handOver(Words, 2, [](unsigned *Flag) {
    while (!peek(Flag))
      __nvvm_membar_cta();
  });
  handOver(Words, 3, [](unsigned *Flag) {
    unsigned Copy = 0;
    while (!Copy)
      refresh(Flag, &Copy);
  });
  handOver(Words, 4, [](unsigned *Flag) {
    while (!peekPastCache(Flag)) {
    }
  });
  handOver(Words, 5, [](unsigned *Flag) {
    while (!*Flag)
      for (unsigned Nap = 0; Nap != blockDim.x; ++Nap)
        sleep();
  });
}
