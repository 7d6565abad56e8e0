// A race's report names both lines, both threads and the variable.
//
// RUN: ptx-cc -ptx -lineinfo %s -o %t.ptx
// DEFINE: %{launch} = ptx-run %t.ptx --block=8,8 --shared=64 'u32[64]' --out-dir=%t.out
// RUN: %{each-device-fails} %{launch} --check=races | FileCheck %s
// RUN: %{launch} %{device} --check=memory

extern "C" __global__ void test(unsigned *Out) {
  __shared__ unsigned Before[64];
  extern __shared__ unsigned Dynamic[];
  unsigned T = threadIdx.y * 8 + threadIdx.x;
  Before[T] = T;
  if (T == 11)
    Dynamic[3] = 7;
  // It orders them in time, but only within each warp.
  __syncwarp();
  // CHECK: race-report.cu:[[@LINE+5]]: error: 4-byte load races with the 4-byte store at {{.*}}race-report.cu:[[@LINE-3]]{{$}}
  // CHECK-NEXT: in kernel test, block (0,0,0), thread (2,5,0){{$}}
  // CHECK-NEXT: the other thread is (3,1,0), and they meet at byte 12 of the block's 64 bytes of dynamic shared memory
  // CHECK-NEXT: error: the checker found a race
  if (T == 42)
    Out[0] = Dynamic[3] + Before[T + 1];
}
