// Lanes do not overtake one whose loop only looks like a wait, however long it
// runs. They do overtake one that goes round the same words, waiting for them.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -S %s -o %t.O0.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll

// DEFINE: %{searches} = --kernel=searches --block=32 'u32[4]' 's32[8192]'
// RUN: %{each-device} ptx-run %t.ptx %{searches} | FileCheck %s
// RUN: ptx-run %{device} %t.O0.ptx %{searches} | FileCheck %s
// RUN: ptx-run %{device} %t.ll %{searches} | FileCheck %s
// CHECK: arg0: 160000 160000 160032 3200{{$}}

// DEFINE: %{waits} = --kernel=waits --block=32 'u32[2]' 's32[8]'
// RUN: %{each-device} ptx-run %t.ptx %{waits} | FileCheck %s --check-prefix=WAITS
// RUN: ptx-run %{device} %t.O0.ptx %{waits} | FileCheck %s --check-prefix=WAITS
// WAITS: arg0: 3 4{{$}}

#include "Inputs/warp.h"

using Word = volatile int;

__device__ inline int claim(int *Slot) {
  return __nvvm_atom_cas_gen_i(Slot, 0, 1);
}

/// One lane searches, and all add up what it found.
template <typename Fn> __device__ void share(int *Sum, Fn Search) {
  __shared__ Word Found;
  Found = 0;
  __syncthreads();
  if (threadIdx.x == 5)
    Found = Search();
  __nvvm_atom_add_gen_i(Sum, Found);
  __syncthreads();
}

KERNEL searches(int *Out, int *Table) {
  constexpr int Length = 5000, Size = 8192;
  for (int I = threadIdx.x; I < Length; I += 32)
    Table[I] = I + 1;
  Word *Words = Table;

  share(Out, [=] {
    int I = 0;
    while (Words[I])
      ++I;
    return I;
  });
  share(Out + 1, [=] {
    int I = 0;
    while (int Next = Words[I])
      I = Next;
    return I;
  });
  share(Out + 2, [=] {
    int Probes = 1;
    for (unsigned I = 0; claim(Table + I); I = (I + 1) % Size)
      ++Probes;
    return Probes;
  });
  share(Out + 3, [=] {
    while (__nvvm_atom_add_gen_i(Table + Size - 1, 1) < 99) {
    }
    return Table[Size - 1];
  });
}

// The first lane waits for words that are set only after the others have met.
KERNEL waits(int *Out, Word *Words) {
  unsigned I = 0;
  if (threadIdx.x == 0)
    while (!Words[I])
      I = (I + 1) % 4;
  if (__builtin_popcount(activeMask()) == 31)
    Words[3] = 1;
  if (threadIdx.x == 0)
    Out[0] = I;
  __syncthreads();

  if (threadIdx.x == 0)
    do
      for (I = 0; I != 4 && Words[4 + (I + blockIdx.x) % 4];)
        ++I;
    while (I != 4);
  if (__builtin_popcount(activeMask()) == 31)
    Words[4 + threadIdx.x % 4] = 1;
  if (threadIdx.x == 0)
    Out[1] = I;
}
