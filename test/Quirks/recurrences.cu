// Each turn reads what an earlier turn wrote. Intel's CPU runtime would run 16
// turns at once, in the threads that are left over from its vectors of threads.
// RUN: %clang_cuda -O0 -S %s -o %t.O0.ptx
// RUN: %clang_cuda -O2 -S %s -o %t.O2.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// DEFINE: %{run} = %{each-device} ptx-run --block=67
// DEFINE: %{values} = 'u32[5]' 'u32[13400]' u32:32 u32:1
// RUN: %{run} %t.O0.ptx %{values} | FileCheck %s
// RUN: %{run} %t.O2.ptx %{values} | FileCheck %s
// RUN: %{run} %t.ll %{values} | FileCheck %s

__device__ void step(unsigned *To, const unsigned *From, unsigned Count) {
#pragma unroll 1
  while (Count--)
    *To++ = *From++ + 1;
}

// In 32 turns, a chain with a distance of 4 counts to 8, and one of 2 to 16.
// Of two stores to word 5, the later gives it 5. There are 67 threads.
// CHECK: arg0: 536 1072 536 536 335{{$}}
extern "C" __global__ void k(int *Out, unsigned *Words, unsigned Count,
                             unsigned One) {
  __shared__ unsigned Tile[67][40];
  unsigned *Own = Words + threadIdx.x * 200;
  step(Own + 4, Own, Count);
  __nvvm_atom_add_gen_i(Out, Own[35]);

  Own += 40;
#pragma unroll 1
  for (unsigned I = 0; I != Count; ++I)
    Own[I + 2] = Own[I] + 1;
  __nvvm_atom_add_gen_i(Out + 1, Own[33]);

  Own += 40;
#pragma unroll 1
  for (long I = 0; I != Count; ++I)
    Own[I * One + 4] = Own[I * One] + 1;
  __nvvm_atom_add_gen_i(Out + 2, Own[35]);

  unsigned *Row = Tile[threadIdx.x];
  Row[0] = Row[1] = Row[2] = Row[3] = 0;
  step(Row + 4, Row, Count);
  __nvvm_atom_add_gen_i(Out + 3, Row[35]);

  Own += 40;
#pragma unroll 1
  for (long I = 0; I != Count; ++I) {
    Own[I] = I;
    Own[I + 4] = I;
  }
  __nvvm_atom_add_gen_i(Out + 4, Own[5]);
}
