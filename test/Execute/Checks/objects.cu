// Each thread strays from another kind of object, and is reported with its line.
//
// RUN: ptx-cc -ptx -lineinfo %s -o %t.ptx
// DEFINE: %{launch} = --check --kernel=stray --block=64 --shared=40 --out-dir=%t.out 'u32[64]' 'u32[11]' u64:0 s32:1
// RUN: %{each-device-fails} ptx-run %t.ptx %{launch} | FileCheck %s --implicit-check-not=error
// RUN: not ptx-run %{device} %t.ptx %{launch} --memory=buffers 2>&1 | FileCheck %s
// RUN: not ptx-run %{device} %t.ptx %{launch} --force-resumable 2>&1 | FileCheck %s
// RUN: not ptx-run %{device} %t.ptx %{launch} --max-work-group=24 2>&1 | FileCheck %s
// RUN: %clang_cuda -O2 -gline-tables-only -S -emit-llvm %s -o %t.ll
// RUN: not ptx-run %{device} %t.ll %{launch} 2>&1 | FileCheck %s

__device__ unsigned Table[5];
__constant__ unsigned Weights[3] = {1, 2, 3};

extern "C" __global__ void stray(unsigned *Out, unsigned *Small, unsigned *Null, int One) {
  __shared__ unsigned Tile[64], Neighbour[64];
  extern __shared__ unsigned Dynamic[];
  int T = threadIdx.x;
  unsigned Own[4] = {}, Sum = 0;
  Tile[T] = Neighbour[T] = T;
  __syncthreads();

  // CHECK: objects.cu:[[@LINE+4]]: error: 4-byte store just past the end of a 44-byte allocation
  // CHECK-NEXT: in kernel stray, block (0,0,0), thread (0,0,0); 2 more threads did the same
  // CHECK-NEXT: the address comes from parameter 1
  if (T < 3)
    Small[10 * One + T + 1] = 7;
  // CHECK: objects.cu:[[@LINE+3]]: error: 4-byte load 40,000,000 bytes before the start of a 256-byte allocation
  // CHECK-NEXT: thread (3,0,0){{$}}
  if (T == 3)
    Sum += Out[-10000000 * One];
  // CHECK: objects.cu:[[@LINE+3]]: error: 4-byte load 16 bytes after a null pointer
  // CHECK: parameter 2 is null
  if (T == 4)
    Sum ^= 3 * Null[T];
  // CHECK: objects.cu:[[@LINE+2]]: error: 4-byte atomic operation just past the end of the 20-byte variable 'Table'
  if (T == 5)
    __nvvm_atom_add_gen_i((int *)&Table[5 * One], 1);
  // CHECK: objects.cu:[[@LINE+2]]: error: 4-byte load 12 bytes past the end of the 12-byte variable 'Weights'
  if (T == 6)
    Sum += 5 * Weights[6 * One];
  // CHECK: objects.cu:[[@LINE+2]]: error: 4-byte load just past the end of the 256-byte shared variable 'Tile'
  if (T == 7)
    Sum += 7 * Tile[64 * One];
  // CHECK: objects.cu:[[@LINE+2]]: error: 8-byte store across the end of a 44-byte allocation
  if (T == 8)
    ((unsigned long long *)Small)[5 * One] = 9;
  // CHECK: objects.cu:[[@LINE+2]]: error: 4-byte store just before the start of the block's 40 bytes of dynamic shared memory
  if (T == 9)
    Dynamic[-One] = 11;
  // CHECK: objects.cu:[[@LINE+2]]: error: 4-byte store just past the end of 16 bytes of local variables
  // CHECK-NEXT: thread (10,0,0){{$}}
  Own[T == 10 ? 4 * One : T % 4] = T;
  // CHECK: objects.cu:[[@LINE+2]]: error: misaligned 8-byte load at byte 4 of a 256-byte allocation
  if (T == 11)
    Sum += *(unsigned long long *)(Out + One) % 13;
  // CHECK: ptx-run: error: the checker found an illegal address
  __syncthreads();
  Out[T] = Sum + Own[One] + Neighbour[63 - T];
}
