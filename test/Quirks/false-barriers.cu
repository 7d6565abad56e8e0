// A counted loop at the start of one that threads leave at different turns.
// PoCL would add barriers to it, and give every thread the same turns.
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// DEFINE: %{run} = %{each-device} ptx-run %t.ll --block=64 'u32[64]' 'u32[20]:1,2,3'
// RUN: %{run} --kernel=alone | FileCheck %s
// RUN: %{run} --kernel=after_barrier | FileCheck %s

// The sums from the first, the second and the third element are 6, 5 and 3.
// CHECK: arg0:{{( 6 653){32}$}}
__device__ unsigned digits(const unsigned *In) {
  unsigned Digits = 0, Turn = 0;
#pragma unroll 1
  do {
    Digits *= 10;
#pragma unroll 1
    for (unsigned long I = 0; I != 17; ++I)
      Digits += In[Turn + I];
  } while (++Turn <= threadIdx.x % 2 * 2);
  return Digits;
}

extern "C" __global__ void alone(unsigned *Out, const unsigned *In) {
  Out[threadIdx.x] = digits(In);
}

extern "C" __global__ void after_barrier(unsigned *Out, const unsigned *In) {
  __syncthreads();
  Out[threadIdx.x] = digits(In);
}
