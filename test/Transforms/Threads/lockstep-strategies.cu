// Volatile accesses cost meetings only where one lane could overtake another.
// The columns are for PTX, for IR, and for PTX whose blocks must be one row.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: ptx2spv %t.ptx -o %t.spv --validate --reflect=%t.0.json
// RUN: ptx2spv %t.ll -o %t.spv --validate --reflect=%t.1.json
// RUN: sed 's/^)/) .reqntid 256/' %t.ptx > %t.row.ptx
// RUN: ptx2spv %t.row.ptx -o %t.spv --validate --reflect=%t.2.json
// RUN: %python %S/Inputs/strategies.py %t.0.json %t.1.json %t.2.json | FileCheck %s --match-full-lines

#include "../../Execute/Threads/Inputs/warp.h"

using Word = volatile int;

__device__ inline int index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Parameters may point into one buffer.
// CHECK: publishes masked masked masked
KERNEL publishes(Word *Results, Word *Flags, const int *In, int N) {
  if (index() >= N)
    return;
  Results[index()] = In[index()];
  __nvvm_membar_gl();
  if (threadIdx.x == 0)
    Flags[blockIdx.x] = 1;
}

// CHECK-NEXT: two_variables none none none
__device__ Word Results[256], Flag;
KERNEL two_variables(int N) {
  if (index() < N) {
    Results[threadIdx.x] = N;
    Flag = 1;
  }
}

// CHECK-NEXT: two_words none none none
KERNEL two_words(Word *Words, int N) {
  if (index() < N)
    Words[1] = Words[0];
}

// CHECK-NEXT: stops_early masked masked masked
KERNEL stops_early(Word *Found, const int *In, int N) {
  if (index() >= N || *Found)
    return;
  if (In[index()] == 42)
    *Found = index();
}

// CHECK-NEXT: tests_and_sets local-memory local-memory local-memory
KERNEL tests_and_sets(Word *Done, int *Out) {
  if (*Done)
    return;
  Out[threadIdx.x] = 1;
  *Done = 1;
}

// CHECK-NEXT: marks barriers barriers barriers
KERNEL marks(int *Data, int N) {
  __shared__ Word Changed;
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    if (Data[I])
      Changed = 1;
  __syncthreads();
  Data[0] = Changed;
}

// CHECK-NEXT: own_elements masked masked none
KERNEL own_elements(Word *Out, int N) {
  for (int I = index(); I < N; I += blockDim.x * gridDim.x)
    Out[I] += N;
}

// CHECK-NEXT: two_buffers masked masked masked
KERNEL two_buffers(Word *Out, Word *In, int N) {
  for (int I = index(); I < N; I += blockDim.x * gridDim.x)
    Out[I] += In[I];
}

// CHECK-NEXT: overlapping_turns masked masked masked
KERNEL overlapping_turns(Word *Data, int N) {
  for (int I = index(); I < N; I += 3)
    Data[I] += 1;
}

// CHECK-NEXT: in_place masked masked masked
KERNEL in_place(Word *Out, Word *In, int N) {
  if (index() < N)
    Out[index() + 1] = In[index()];
}

// CHECK-NEXT: one_lane masked masked none
KERNEL one_lane(Word *Totals, int N) {
  if (threadIdx.x == 0)
    for (int I = 1; I < N; ++I)
      Totals[I] += Totals[I / 2];
}

// CHECK-NEXT: first_lane none none none
KERNEL first_lane(Word *Totals, int N) {
  if (lane() == 0)
    Totals[N] += Totals[N / 2];
}

// CHECK-NEXT: own_variable none none none
KERNEL own_variable(int *Out, int N) {
  Word Table[4] = {};
  if (index() < N)
    Table[N & 3] += Table[1];
  Out[index()] = Table[2];
}

// CHECK-NEXT: lock_free masked masked masked
KERNEL lock_free(int *Distances, const int *Nodes, int N) {
  if (index() < N && ((Word *)Distances)[Nodes[index()]] > N)
    __nvvm_atom_min_gen_i(Distances + Nodes[index()], N);
}

// CHECK-NEXT: synchronized masked masked barriers
KERNEL synchronized(int *Out) {
  __shared__ Word Sums[256];
  Sums[threadIdx.x] = Out[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0)
    for (int I = 1; I != 256; ++I)
      Sums[0] += Sums[I];
  __syncthreads();
  Out[threadIdx.x] = Sums[0];
}

// The meeting moves out of the branch.
// CHECK-NEXT: hoisted local-memory local-memory local-memory
KERNEL hoisted(int *Out) {
  __shared__ Word Values[256];
  Values[threadIdx.x] = Out[threadIdx.x];
  if (threadIdx.x < 16)
    Out[threadIdx.x] = Values[threadIdx.x + 16];
}
