// Virtual functions, member pointers and tables of functions, with a different target in neighbouring threads.
//
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: %clang_cuda -O0 -S %s -o %t.ptx
// DEFINE: %{args} = --block=4 'u32[4]' 'u32[4]' 'u32[4]' 'u32[4]'
// RUN: %{each-device} ptx-run %t.ll %{args} | FileCheck %s
// RUN: ptx-run %{device} %t.ptx %{args} | FileCheck %s

struct Node {
  __device__ virtual unsigned value() const { return 1; }
  __device__ unsigned tenTimes() const { return 10 * value(); }
};
struct Leaf : Node {
  unsigned Value;
  __device__ Leaf(unsigned Value) : Value(Value) {}
  __device__ unsigned value() const override { return Value; }
};
// Recursion through the vtable.
struct Sum : Node {
  const Node *Left, *Right;
  __device__ Sum(const Node *Left, const Node *Right) : Left(Left), Right(Right) {}
  __device__ unsigned value() const override { return Left->value() + Right->value(); }
};

__shared__ unsigned Slots[4];
__device__ unsigned fromLeft(unsigned V) {
  Slots[threadIdx.x] = V;
  __syncthreads();
  return Slots[(threadIdx.x + 3) % 4];
}
__device__ unsigned twice(unsigned V) { return 2 * V; }
__device__ unsigned square(unsigned V) { return V * V; }
__device__ unsigned (*Table[])(unsigned) = {twice, square, nullptr, fromLeft};

extern "C" __global__ void test(unsigned *A, unsigned *B, unsigned *C, unsigned *D) {
  unsigned I = threadIdx.x;
  Node One;
  Leaf Seven(7);
  Sum Eight(&One, &Seven), Fifteen(&Eight, &Seven);
  const Node *Nodes[] = {&One, &Seven, &Eight, &Fifteen};
  // CHECK: arg0: 1 7 8 15{{$}}
  A[I] = Nodes[I]->value();

  // The low bit of a member pointer tells a vtable's offset from an address.
  // CHECK: arg1: 1 70 8 150{{$}}
  unsigned (Node::*Members[])() const = {&Node::value, &Node::tenTimes};
  B[I] = (Nodes[I]->*Members[I % 2])();

  // CHECK: arg2: 106 2016 10 36{{$}}
  C[I] = Table[I % 2](I + 3) + 100 * (Table[I] == twice) + 2000 * (Table[I] == square);

  // CHECK: arg3: 3 0 1 2{{$}}
  D[I] = Table[blockDim.x - 1](I);
}
