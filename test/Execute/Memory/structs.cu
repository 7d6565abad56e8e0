// The memory side of Clang's IR: structs by value that are written, copied and
// passed on, pointers of mixed origin, and tables that hold pointers.
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.O0.ll
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.O2.ll
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{values} = --block=4 'u32[20]' bytes:01000000020000000300000004000000
// RUN: %{each-device} ptx-run %t.O0.ll %{values} | FileCheck %s
// RUN: %{each-device} ptx-run %t.O2.ll %{values} | FileCheck %s
// RUN: ptx-run %{device} %t.ptx %{values} | FileCheck %s

struct alignas(16) Numbers {
  unsigned Values[4];
};

struct Node {
  char Tag;
  const Node *Next;
  const char *Name;
};

__device__ Node Tail = {2, nullptr, "tail"};
__device__ Node Head = {1, &Tail, "head"};
__device__ Numbers Saved = {{5, 6, 7, 8}};

__attribute__((noinline)) __device__ unsigned sumWithout(Numbers N, int Index) {
  N.Values[Index] = 0;
  return N.Values[0] + N.Values[1] + N.Values[2] + N.Values[3];
}

__attribute__((noinline)) __device__ void increment(unsigned *Anywhere) {
  ++*Anywhere;
}

extern "C" __global__ void k(unsigned *Out, Numbers Given) {
  __shared__ Numbers Copies[4];
  unsigned T = threadIdx.x;

  // Each thread has its own parameter.
  // CHECK: arg0: 109 108 107 106
  Given.Values[T] += 100 - Given.Values[T];
  Copies[T] = Given;
  __syncthreads();
  Out[T] = Given.Values[0] + Given.Values[1] + Given.Values[2] + Given.Values[3];

  // The argument is in shared memory, and then in global memory.
  // CHECK-SAME: 106 107 108 109 21 20 19 18
  Out[4 + T] = sumWithout(Copies[3 - T], 3 - T) + 100;
  Out[8 + T] = sumWithout(Saved, T);
  __syncthreads();

  // CHECK-SAME: 12 102 102 102
  unsigned Own = 10;
  unsigned *Chosen = T ? &Copies[T].Values[T] : &Own;
  increment(Chosen);
  increment(Chosen);
  Out[12 + T] = *Chosen;

  // CHECK-SAME: 118 99 107 110{{$}}
  Out[16 + T] = Head.Next->Name[T] + Head.Next->Tag + !!Head.Next->Next;
}
