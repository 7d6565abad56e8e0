// An index of 64 bits does not make the next variable a right place.
//
// RUN: ptx-cc -ptx -lineinfo %s -o %t.ptx
// DEFINE: %{launch} = ptx-run %t.ptx --check --block=4 's32[4]'
// RUN: %{each-device} %{launch} --kernel=global u64:3 | FileCheck %s --check-prefix=RIGHT
// RUN: %{each-device} %{launch} --kernel=shared u64:3 | FileCheck %s --check-prefix=RIGHT
// RUN: %{each-device-fails} %{launch} --kernel=global u64:4 | FileCheck %s --check-prefix=GLOBAL
// RUN: %{each-device-fails} %{launch} --kernel=shared u64:4 | FileCheck %s --check-prefix=SHARED
// RIGHT: arg0: 14 24 34 44{{$}}

#include <cstdio>

__device__ int Ones[4] = {1, 2, 3, 4}, Tens[4] = {10, 20, 30, 40};

extern "C" __global__ void global(int *Out, size_t Index) {
  // GLOBAL: indices.cu:[[@LINE+1]]: error: 4-byte load just past the end of the 16-byte variable 'Ones'
  Out[threadIdx.x] = Ones[Index] + Tens[threadIdx.x];
}

extern "C" __global__ void shared(int *Out, size_t Index) {
  __shared__ int First[4], Second[4];
  First[threadIdx.x] = Ones[threadIdx.x];
  Second[threadIdx.x] = Tens[3 - threadIdx.x];
  __syncthreads();
  // SHARED: indices.cu:[[@LINE+1]]: error: 4-byte load just past the end of the 16-byte shared variable 'First'
  Out[threadIdx.x] = First[Index] + Second[3 - threadIdx.x];
}

// A report that finds no room is said to be lost.
// RUN: %{each-device-fails} %{launch} --kernel=prints u64:4 --printf-buffer=256 | FileCheck %s --check-prefix=LOST
// LOST: did not fit in its buffer
// LOST: warning: nor did the checker's report
// LOST: error: the checker found an illegal address
extern "C" __global__ void prints(int *Out, size_t Index) {
  if (threadIdx.x)
    return;
  for (int Turn = 0; Turn != 20; ++Turn)
    printf("%d\n", Turn);
  Out[Index] = 1;
}

// RUN: %{each-device-fails} %{launch} --kernel=wraps u32:1 | FileCheck %s --check-prefix=WRAPS
// WRAPS: error: 4-byte store 17,179,869,164 bytes past the end
// WRAPS: an unsigned index may have gone below 0
extern "C" __global__ void wraps(int *Out, unsigned Back) {
  Out[threadIdx.x - Back] = 1;
}
