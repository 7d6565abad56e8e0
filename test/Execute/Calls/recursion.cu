// Recursion, from Clang's IR and from its PTX, optimised and not. Each thread goes to its own depth.
//
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: %clang_cuda -O0 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -g -S -emit-llvm %s -o %t.debug.ll
// DEFINE: %{args} = --block=8 'u32[8]' 'u32[8]' 'u32[8]' 'u32[8]' 'u32[8]' 'u32[8]' 'u32[8]'
// RUN: %{each-device} ptx-run %t.ll %{args} | FileCheck %s
// RUN: ptx-run %{device} %t.ptx %{args} | FileCheck %s
// RUN: ptx-run %{device} %t.debug.ll %{args} | FileCheck %s

#define NOINLINE __device__ __attribute__((noinline))

NOINLINE unsigned fibonacci(unsigned N) {
  return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2);
}

// Functions of different types in one cycle: the steps of the Collatz sequence.
NOINLINE unsigned steps(unsigned long long N);
NOINLINE double halve(unsigned long long N, bool Twice) {
  return Twice ? 2.0 + steps(N / 4) : 1.0 + steps(N / 2);
}
NOINLINE unsigned steps(unsigned long long N) {
  if (N == 1)
    return 0;
  return N % 2 ? 1 + steps(3 * N + 1) : unsigned(halve(N, N % 4 == 0));
}

// Each activation has its own variables, which deeper ones reach by address.
struct Link {
  Link *Outer;
  unsigned Visits;
};
NOINLINE unsigned visit(Link *Outer, unsigned Depth) {
  Link Own{Outer, 0};
  for (Link *L = Outer; L; L = L->Outer)
    ++L->Visits;
  unsigned Inner = Depth ? visit(&Own, Depth - 1) : 0;
  return Inner * 10 + Own.Visits;
}

// A callee that changes its copy of a struct leaves the caller's alone.
struct Triple {
  unsigned Values[3];
};
NOINLINE Triple rotate(Triple T, unsigned Depth) {
  if (!Depth)
    return T;
  T.Values[Depth % 3] += Depth;
  Triple Result = rotate(T, Depth - 1);
  Result.Values[0] += 100 * T.Values[1];
  return Result;
}

// A loop whose counter and sum live across the call.
NOINLINE unsigned partitions(unsigned N, unsigned Largest) {
  unsigned Count = N == 0;
  for (unsigned Part = 1; Part <= Largest && Part <= N; ++Part)
    Count += partitions(N - Part, Part);
  return Count;
}

// Barriers and warp instructions, before and after the call.
__shared__ unsigned Sums[8];
NOINLINE unsigned reduce(unsigned Width) {
  if (!Width)
    return Sums[0];
  if (threadIdx.x < Width)
    Sums[threadIdx.x] += Sums[threadIdx.x + Width];
  __syncthreads();
  unsigned Total = reduce(Width / 2);
  return __nvvm_shfl_sync_bfly_i32(0xff, Total + threadIdx.x * Width, Width, 31);
}

NOINLINE unsigned scratch(unsigned N) {
  auto *Bytes = static_cast<volatile unsigned char *>(__builtin_alloca(N + 1));
  Bytes[N] = N;
  unsigned Inner = N ? scratch(N - 1) : 0;
  return Inner + Bytes[N];
}

extern "C" __global__ void test(unsigned *A, unsigned *B, unsigned *C,
                                unsigned *D, unsigned *E, unsigned *F,
                                unsigned *G) {
  unsigned I = threadIdx.x;
  // CHECK: arg0: 0 1 3 8 21 55 144 377{{$}}
  A[I] = fibonacci(2 * I);
  // CHECK: arg1: 0 1 7 2 5 8 16 3{{$}}
  B[I] = steps(I + 1);
  // CHECK: arg2: 0 1 12 123 1234 12345 123456 1234567{{$}}
  C[I] = visit(nullptr, I);
  // CHECK: arg3: 0 100 100 103 1703 1703 1709 6609{{$}}
  D[I] = rotate({}, I).Values[0];
  // CHECK: arg4: 1 1 2 3 5 7 11 15{{$}}
  E[I] = partitions(I, I);
  // CHECK: arg5: 63 68 65 70 35 40 37 42{{$}}
  Sums[I] = I;
  __syncthreads();
  F[I] = reduce(4);
  // CHECK: arg6: 0 1 3 6 10 15 21 28{{$}}
  G[I] = scratch(I);
}
