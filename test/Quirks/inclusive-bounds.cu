// Loops whose test of `I <= Last` is not the branch that leaves them. Each of
// 64 threads adds 17 ones, and must stop before the nines.
//
// DEFINE: %{launch} = --block=64 'u32[4]' \
// DEFINE:   'u32[64]:1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,9,9,9,9,9,9,9,9' \
// DEFINE:   u32:16 u32:0
// RUN: %clang_cuda -O2 -S %s -o %t.2.ptx
// RUN: %clang_cuda -O0 -S %s -o %t.0.ptx
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.0.ll
// RUN: %{each-device} ptx-run %t.2.ptx %{launch} | FileCheck %s
// RUN: %{each-device} ptx-run %t.0.ptx %{launch} | FileCheck %s
// RUN: %{each-device} ptx-run %t.0.ll %{launch} | FileCheck %s
// CHECK: arg0: 1088 1088 1088 1088{{$}}

__device__ bool isPast(int I, int Last) {
  if (I > Last)
    return true;
  return false;
}

__device__ void add(unsigned *To, unsigned Sum) {
  __nvvm_atom_add_gen_i(reinterpret_cast<int *>(To), Sum);
}

extern "C" __global__ void sums(unsigned *Out, const unsigned *In, int Last,
                                int Never) {
  unsigned Sum = 0;
  for (int I = 0; I <= Last || Never; ++I)
    Sum += In[I];
  add(Out, Sum);

  Sum = 0;
  const unsigned *Next = In;
  for (int I = 0;; ++I) {
    if (I > Last) {
      if (!Never)
        break;
      Sum += 100;
    }
    Sum += *Next++;
  }
  add(Out + 1, Sum);

  Sum = 0;
  Next = In;
  for (int I = 0; (I > Last ? 1 : Never) == Never; ++I)
    Sum += *Next++;
  add(Out + 2, Sum);

  Sum = 0;
  Next = In;
  for (int I = 0; !isPast(I, Last); ++I)
    Sum += *Next++;
  add(Out + 3, Sum);
}
