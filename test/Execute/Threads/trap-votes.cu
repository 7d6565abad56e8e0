// A small kernel that needs masks only for its traps votes on those, and has a
// path with no masks. After a trap, the other threads still go on.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: ptx2spv %t.ptx --driver=intel-cpu --emit=llvm | FileCheck %s
// DEFINE: %{run} = %{each-device} %{each-strategy} %t.ptx --block=64
// DEFINE: %{fail} = %{each-device-fails} ptx-run %t.ptx --block=64

#include "Inputs/warp.h"

__shared__ unsigned Words[64];

__device__ static void markOwnWord() {
  Words[threadIdx.x] = 777;
  // Clang would drop the store, since a trap reads nothing.
  asm volatile("" ::: "memory");
}

__device__ static unsigned mirrored(unsigned V) {
  Words[threadIdx.x] = V;
  __syncthreads();
  return Words[63 - threadIdx.x];
}

// The barrier is on both paths.
// CHECK-LABEL: define {{.*}} @first(
// CHECK-COUNT-2: ControlBarrier{{.*}} 784)
// RUN: %{run} --kernel=first 'u32[64]' u32:999 | FileCheck %s --check-prefix=MIRROR
// RUN: %{fail} --kernel=first --grid=2 'u32[128]' u32:17 2>&1 | FileCheck %s --check-prefix=SECOND
// MIRROR: arg0: 63 62 61 {{.*}} 2 1 0{{$}}
// SECOND-DAG: trap
// SECOND-DAG: arg0: 63 62 {{.*}} 48 47 0 45 44 {{.*}} 18 777 16 {{.*}} 2 1 0 127 126 {{.*}} 65 64{{$}}
KERNEL first(unsigned *Out, unsigned Bad) {
  unsigned Index = (blockIdx.x * 64) + threadIdx.x;
  markOwnWord();
  if (Index == Bad)
    __builtin_trap();
  Out[Index] = mirrored(Index);
}

// Two tests share one trap, under a branch whose sides give different values.
// CHECK-LABEL: define {{.*}} @guarded(
// CHECK-COUNT-2: ControlBarrier{{.*}} 784)
// RUN: %{run} --kernel=guarded 'u32[64]' u32:40 u32:99 | FileCheck %s --check-prefix=GUARDED
// RUN: %{fail} --kernel=guarded 'u32[64]' u32:40 u32:39 2>&1 | FileCheck %s --check-prefix=REST
// GUARDED: arg0:{{( 9){24} }}39 38 {{.*}} 1 0{{$}}
// REST-DAG: trap
// REST-DAG: arg0:{{( 9){24} }}777 38 37 {{.*}} 26 25 0 23 22 {{.*}} 1 0{{$}}
KERNEL guarded(unsigned *Out, unsigned Count, unsigned Bad) {
  unsigned V = 9;
  markOwnWord();
  if (threadIdx.x < Count) {
    if (threadIdx.x == Bad || Out[threadIdx.x] != 0)
      __builtin_trap();
    V = threadIdx.x;
  }
  Out[threadIdx.x] = mirrored(V);
}

// Two votes, of which the second comes before a loop.
// CHECK-LABEL: define {{.*}} @twice(
// RUN: %{run} --kernel=twice 'u32[64]' u32:99 u32:99 u32:3 | FileCheck %s --check-prefix=NONE
// RUN: %{fail} --kernel=twice 'u32[64]' u32:0 u32:63 u32:3 2>&1 | FileCheck %s --check-prefix=BOTH
// RUN: %{fail} --kernel=twice 'u32[64]' u32:99 u32:63 u32:3 2>&1 | FileCheck %s --check-prefix=LAST
// NONE: arg0:{{( 256){64}$}}
// BOTH: arg0: 0{{( 249){62} }}63{{$}}
// LAST: arg0:{{( 253){63} }}64{{$}}
KERNEL twice(unsigned *Out, unsigned First, unsigned Second, unsigned Turns) {
  if (threadIdx.x == First)
    __builtin_trap();
  Out[threadIdx.x] = __nvvm_bar0_popc(1);
  if (threadIdx.x == Second)
    __builtin_trap();
#pragma unroll 1
  do
    Out[threadIdx.x] += __nvvm_bar0_popc(1);
  while (--Turns);
}
