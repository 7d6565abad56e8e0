// A pointer to one of two local arrays. Intel's CPU runtime would interleave
// only one of them among threads, and reach both as if it had.
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: %{each-device} ptx-run %t.ll --block=64 'u32[2]' u32:3 | FileCheck %s

// The odd threads' numbers add up to 1024, and the even threads' to 992.
// CHECK: arg0: 3136 3168{{$}}
extern "C" __global__ void k(int *Out, unsigned Turns) {
  int Short[4] = {1, 1, 1, (int)Turns};
  int Long[39] = {5, 4, 3, 2, 1, 9, 8, 7, 6};
#pragma unroll 1
  for (unsigned I = 0; I != Turns; ++I)
    (threadIdx.x & 1 ? Short : Long)[Long[3]] += threadIdx.x;
  __nvvm_atom_add_gen_i(Out, Short[2]);
  __nvvm_atom_add_gen_i(Out + 1, Long[2]);
}
