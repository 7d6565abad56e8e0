// Intel's CPU runtime takes dynamic shared memory from its stack, and leaves
// the stack misaligned for a call that passes vectors on it.
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: %{each-device} ptx-run %t.ll --block=64 --shared=260 'u64[1]' | FileCheck %s
// RUN: %{each-device} ptx-run %t.ll --block=64 --shared=280 'u64[1]' | FileCheck %s

using u64 = unsigned long long;

__device__ __attribute__((noinline)) u64 sum(u64 A, u64 B, u64 C, u64 D, u64 E,
                                             u64 F, u64 G, u64 H, u64 I, u64 J,
                                             u64 K, u64 L) {
  return A + B + C + D + E + F + G + H + I + J + K + L;
}

// 78 times the sum of 0 to 63.
// CHECK: arg0: 157248{{$}}
extern "C" __global__ void k(u64 *Out) {
  extern __shared__ unsigned Words[];
  Words[threadIdx.x] = threadIdx.x;
  __syncthreads();
  u64 X = Words[threadIdx.x ^ 1];
  __nvvm_atom_add_gen_ll((long long *)Out,
                         sum(X, 2 * X, 3 * X, 4 * X, 5 * X, 6 * X, 7 * X, 8 * X,
                             9 * X, 10 * X, 11 * X, 12 * X));
}
