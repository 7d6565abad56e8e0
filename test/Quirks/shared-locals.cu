// Each thread has its own local arrays, also where only the code between two
// barriers uses them.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} %{each-strategy} %t.ptx --kernel=waits --block=64 'u32[1]' u32:3 | FileCheck %s --check-prefix=WAITS
// RUN: %{each-device} ptx-run %t.ptx --kernel=calls --block=64 'u32[64]' u32:3 | FileCheck %s --check-prefix=CALLS
// WAITS: arg0: 172704{{$}}
// CALLS: arg0: {{(1 ){63}1$}}

#include "../Execute/Threads/Inputs/warp.h"

KERNEL waits(unsigned *Out, unsigned Mask) {
  unsigned T = threadIdx.x, Table[4];
  Table[T & Mask] = T;
  if (T & 8)
    __nvvm_bar_warp_sync(0xff00ff00);
  record(Out, Table[lane() & Mask]);
}

__attribute__((noinline)) __device__ unsigned keep(unsigned V, unsigned Mask) {
  unsigned Table[4];
  Table[V & Mask] = threadIdx.x;
  Table[(V + 1) & Mask] = 0;
  return Table[threadIdx.x & Mask];
}

// The array is a callee's, and the device runs the call in vectors.
KERNEL calls(unsigned *Out, unsigned Mask) {
  unsigned T = threadIdx.x;
  Out[T] = keep(__nvvm_shfl_sync_idx_i32(Full, T, T, 31), Mask) == T;
}
