// Each kernel takes the fastest strategy that is provably right. The three columns
// are for no features, sub-groups, and independent sub-groups.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: ptx2spv %t.ptx -o %t.spv --validate --reflect=%t.0.json
// RUN: ptx2spv %t.ptx -o %t.spv --validate --reflect=%t.1.json --features=sub-groups
// RUN: ptx2spv %t.ptx -o %t.spv --validate --reflect=%t.2.json --features=sub-groups,independent-sub-groups
// RUN: %python %S/Inputs/strategies.py %t.0.json %t.1.json %t.2.json | FileCheck %s --match-full-lines

// Where barriers are cheap, no kernel takes sub-groups.
// RUN: ptx2spv %t.ptx -o %t.spv --reflect=%t.3.json --features=sub-groups,independent-sub-groups,cheap-barriers
// RUN: %python %S/Inputs/strategies.py %t.0.json %t.2.json %t.3.json | FileCheck %s --check-prefix=CHEAP \
// RUN:   --implicit-check-not='sub-groups{{$}}'
// CHEAP-DAG: local-memory sub-groups local-memory
// CHEAP-DAG: resumable sub-groups resumable

#include "../../Execute/Threads/Inputs/warp.h"

// CHECK: alone none none none
KERNEL alone(int *Out) { Out[threadIdx.x] = lane(); }

// CHECK-NEXT: tree barriers barriers barriers
KERNEL tree(int *Data) {
  for (unsigned Stride = blockDim.x / 2; Stride; Stride /= 2) {
    if (threadIdx.x < Stride)
      Data[threadIdx.x] += Data[threadIdx.x + Stride];
    __syncthreads();
  }
}

struct Rows {
  int Starts[8];
};

// Loop bounds from memory, from a struct and from a barrier are uniform.
// CHECK-NEXT: bounds barriers barriers barriers
KERNEL bounds(int *Data, const int *Ends, Rows R) {
  if (blockIdx.y > 3)
    return;
  for (int I = R.Starts[1]; I < Ends[blockIdx.x]; ++I)
    while (__nvvm_bar0_or(--Data[threadIdx.x] > 0)) {
    }
}

// CHECK-NEXT: early_return masked masked masked
KERNEL early_return(int *Data, unsigned N) {
  if (threadIdx.x >= N)
    return;
  __syncthreads();
  Data[threadIdx.x] = 1;
}

// Each thread leaves the first loop with a count of its own.
// CHECK-NEXT: after_loop masked masked masked
KERNEL after_loop(int *Data) {
  int Count = 0;
  while (Data[Count] != threadIdx.x)
    ++Count;
  if (Count > 3)
    __syncthreads();
}

// CHECK-NEXT: shuffles local-memory sub-groups sub-groups
KERNEL shuffles(int *Out) { Out[threadIdx.x] = warpSum(threadIdx.x); }

// CHECK-NEXT: tiles local-memory sub-groups sub-groups
KERNEL tiles(int *Out) {
  Out[threadIdx.x] = __nvvm_redux_sync_add(threadIdx.x, 0xffU << (lane() & 24));
}

// CHECK-NEXT: short_warp local-memory sub-groups sub-groups
KERNEL short_warp(int *Out, unsigned Size) {
  unsigned Mask = thread() / 32 < Size / 32 ? Full : (1U << (Size % 32)) - 1;
  Out[thread()] = __nvvm_redux_sync_add(1, Mask);
}

// CHECK-NEXT: any_mask resumable resumable resumable
KERNEL any_mask(int *Out) {
  Out[threadIdx.x] = __nvvm_redux_sync_add(1, Out[threadIdx.x]);
}

// CHECK-NEXT: first_warp masked masked masked
KERNEL first_warp(int *Out) {
  if (threadIdx.x < 32)
    Out[threadIdx.x] = warpSum(threadIdx.x);
}

// CHECK-NEXT: warp_per_row masked masked masked
KERNEL warp_per_row(int *Out, const int *Lengths) {
  unsigned Row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  for (int I = 0; I < Lengths[Row]; ++I)
    Out[threadIdx.x] += warpSum(I);
}

// CHECK-NEXT: half_warp masked masked masked
KERNEL half_warp(int *Out) {
  if (threadIdx.x < 48)
    Out[threadIdx.x] = activeMask();
}

// CHECK-NEXT: shifted_warp masked masked masked
KERNEL shifted_warp(int *Out, unsigned Offset) {
  if ((threadIdx.x + Offset) / 32 == 1)
    Out[threadIdx.x] = activeMask();
}

// Masks cannot make threads at two instructions meet.
// CHECK-NEXT: two_barriers resumable resumable resumable
KERNEL two_barriers(int *Out, unsigned N) {
  for (unsigned I = threadIdx.x; I < N; I += blockDim.x)
    __syncthreads();
  Out[threadIdx.x] = 1;
  __syncthreads();
}

// These meet only if a warp spans rows, which the launch shows.
// CHECK-NEXT: two_sums resumable resumable sub-groups
KERNEL two_sums(int *Out) {
  if (threadIdx.x < 32)
    Out[threadIdx.x] = warpSum(1);
  Out[threadIdx.x] += warpSum(2);
}

// A barrier between the two keeps them apart.
// CHECK-NEXT: parted_sums masked masked masked
KERNEL parted_sums(int *Out) {
  if (threadIdx.x < 32)
    Out[threadIdx.x] = warpSum(1);
  __syncthreads();
  Out[threadIdx.x] += warpSum(2);
}

// Each side names only its own lanes.
// CHECK-NEXT: own_lanes masked masked masked
KERNEL own_lanes(int *Out) {
  if (Out[threadIdx.x] > 0)
    Out[threadIdx.x] = __nvvm_redux_sync_add(1, activeMask());
  Out[threadIdx.x] += __nvvm_redux_sync_add(2, Full);
}

// A branch on a parameter keeps together the threads that have not returned.
// CHECK-NEXT: uniform_after_return masked masked masked
KERNEL uniform_after_return(int *Out, unsigned N) {
  if (threadIdx.x >= N)
    return;
  for (unsigned I = 0; I != N; ++I)
    Out[threadIdx.x] += __nvvm_bar0_popc(I & 1);
  __syncthreads();
}

/// As a volatile load would, but without lockstep.
__device__ inline int watch(int *Word) {
  int V;
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(V) : "l"(Word));
  return V;
}

// Lock-free retries do not wait for anyone.
// CHECK-NEXT: retry none none none
KERNEL retry(int *Product, int N) {
  for (int I = 1; I < N; ++I) {
    int Seen = watch(Product), Expected;
    do {
      Expected = Seen;
      Seen = __nvvm_atom_cas_gen_i(Product, Expected, Expected * I);
    } while (Seen != Expected);
  }
}

// Nor does a loop that only uses what atomics give.
// CHECK-NEXT: append none none none
KERNEL append(int *Count, int *Out, int *In, int N) {
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    if (watch(In + I))
      Out[__nvvm_atom_add_gen_i(Count, 1)] = I;
}

// CHECK-NEXT: lock resumable resumable resumable
KERNEL lock(int *Lock) {
  while (__nvvm_atom_cas_gen_i(Lock, 0, 1) != 0) {
  }
}

// It retries, but it also waits while the count is 0.
// CHECK-NEXT: semaphore resumable resumable resumable
KERNEL semaphore(int *Count) {
  int Seen;
  do
    Seen = *(volatile int *)Count;
  while (Seen == 0 || __nvvm_atom_cas_gen_i(Count, Seen, Seen - 1) != Seen);
}

// CHECK-NEXT: fenced_flag resumable resumable resumable
KERNEL fenced_flag(int *Flag) {
  while (!*Flag)
    __nvvm_membar_gl();
}

// A loop that never reads a word twice waits for nobody.
// CHECK-NEXT: length none none none
KERNEL length(int *Out, const int *Text) {
  int I = threadIdx.x, Character;
  do
    asm volatile("ld.cg.u32 %0, [%1];" : "=r"(Character) : "l"(Text + I++));
  while (Character);
  Out[threadIdx.x] = I;
}
