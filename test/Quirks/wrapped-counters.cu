// Loops of eight turns whose counter starts below zero, which Mesa ran seven times.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -S %s -o %t.O0.ptx
// RUN: %{each-device} ptx-run %t.ptx --kernel=strided --block=32 'u32[8]' | FileCheck %s
// RUN: %{each-device} ptx-run %t.ptx --kernel=called --block=32 'u32[8]' | FileCheck %s
// RUN: %{each-device} ptx-run %t.O0.ptx --kernel=called --block=32 'u32[8]' | FileCheck %s
// RUN: %{each-device} ptx-run %t.O0.ptx -O0 --kernel=called --block=32 'u32[8]' | FileCheck %s
// CHECK: arg0: 1 1 1 1 1 1 1 1{{$}}

// LLVM gives this one such a counter.
extern "C" __global__ void strided(unsigned *Out) {
#pragma unroll 1
  for (unsigned I = threadIdx.x; I < 256; I += 32)
    Out[I / 32] = 1;
}

// The bound is a constant only after inlining.
__device__ __attribute__((noinline)) void fill(unsigned *Out, unsigned I, unsigned Last) {
#pragma clang loop unroll(disable)
  do {
    I += 32;
    *Out++ = 1;
  } while (I < Last);
}

extern "C" __global__ void called(unsigned *Out) { fill(Out, threadIdx.x - 32, 224); }
