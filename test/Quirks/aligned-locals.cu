// A loop that starts 8 bytes into an array that is aligned to 64. The runtime
// vectorises it only if the kernel is not, which the fork sees to.
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.ll
// RUN: %{each-device} ptx-run %t.ll --grid=2 --block=32 'u32[64]' 'u32[48]:10,20' | FileCheck %s
// CHECK: arg0: 741 780 819 {{.*}} 1950 887 924 811 {{.*}} 2034{{$}}

extern "C" __global__ void fill(unsigned *Out, const unsigned *In) {
  __attribute__((aligned(64))) unsigned Words[48];
  unsigned T = threadIdx.x;
  for (unsigned I = 0; I < 39; ++I)
    Words[I] = I + T;
  const unsigned *From = T & 4 ? (In[T] >= In[1] ? In + 1 : In) : (In[T] ? In : In + 2);
  int Turn = 0, Turns = 2 * blockIdx.x % 8 + 1;
  if (2 * blockIdx.x & 2)
    goto Inside;
  for (; Turn < Turns; ++Turn) {
    for (unsigned I = 0, Count = unsigned(Turn) % 33; I < Count; ++I)
      (Words + 2)[I] = From[I] * 5 + I;
  Inside:;
  }
  unsigned Sum = 0;
  for (unsigned I = 0; I < 39; ++I)
    Sum += Words[I];
  Out[32 * blockIdx.x + T] = Sum;
}
