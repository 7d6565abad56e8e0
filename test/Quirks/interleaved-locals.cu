// A pointer into a local array, used after a loop that threads leave in
// different turns. Thread T writes a number of T % 4 + 1 digits, and then a mark.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// DEFINE: %{values} = --block=64 'u32[64]' 'u32[4]:7,42,913,5068' u32:16
// RUN: %{each-device} ptx-run %t.ptx %{values} | FileCheck %s
// RUN: %{each-device} ptx-run %t.ll %{values} | FileCheck %s
// CHECK: arg0:{{( 77){64}$}}

extern "C" __global__ void digits(unsigned *Out, const unsigned *In,
                                  unsigned Size) {
  char Text[32], *Next = Text;
  for (unsigned I = 0; I != Size; ++I)
    Text[I] = In[I % 4] + 1;
  unsigned Number = In[threadIdx.x % 4];
  do {
    *Next++ = Number % 10;
    Number /= 10;
  } while (Number);
  *Next = 77;
  Out[threadIdx.x] = Text[threadIdx.x % 4 + 1];
}
