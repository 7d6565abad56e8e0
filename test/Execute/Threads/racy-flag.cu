// A barrier depends on a plain load of a flag that a thread sets meanwhile. On
// a GPU all threads may see it in the same turn, and here they do.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = %{each-device} ptx-run %t.ptx --block=64 'u32[64]' 'u32[1]'
// RUN: %{run} u32:0 --kernel=global_flag | FileCheck %s
// RUN: %{run} u32:63 --kernel=global_flag | FileCheck %s
// RUN: %{run} u32:0 --kernel=shared_flag | FileCheck %s
// RUN: %{run} u32:20 --kernel=shared_flag | FileCheck %s
// CHECK: arg0:{{( 256){64}$}}

#include "Inputs/warp.h"

__attribute__((always_inline)) __device__ void
search(unsigned *Out, unsigned *Found, unsigned Finder) {
  unsigned Present = 0;
#pragma unroll 1
  for (unsigned Turn = 0; !*Found; ++Turn) {
    if (Turn == 3 && threadIdx.x == Finder)
      *Found = 1;
    Present += __nvvm_bar0_popc(1);
  }
  __syncthreads();
  Out[threadIdx.x] = Present;
}

KERNEL global_flag(unsigned *Out, unsigned *Found, unsigned Finder) {
  search(Out, Found, Finder);
}

KERNEL shared_flag(unsigned *Out, unsigned *, unsigned Finder) {
  __shared__ unsigned Found;
  Found = 0;
  __syncthreads();
  search(Out, &Found, Finder);
}
