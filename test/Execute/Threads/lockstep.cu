// The reduction that was usual before sm_70: no barrier within the last warp.
// RUN: %{clang_cuda sm_60} -O2 -S %s -o %t.ptx
// RUN: %{each-device} %{each-way} %t.ptx --block=64 's32[1]' | FileCheck %s
// CHECK: arg0: 85344{{$}}

extern "C" __global__ void reduce(int *Out) {
  __shared__ int Squares[64];
  unsigned T = threadIdx.x;
  Squares[T] = T * T;
  __syncthreads();
  volatile int *Shared = Squares;
  if (T < 32)
    for (int Distance = 32; Distance; Distance /= 2)
      Shared[T] += Shared[T + Distance];
  if (T == 0)
    *Out = Shared[0];
}
