// Lanes are together where a GPU has them together: on one side of a branch, in
// one turn of a loop, and again after both. So an aggregated atomic works.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} %{each-strategy} %t.ptx --block=8 'u32[8]' 'u32[8]' 'u32[8]' 'u32[9]' s32:3 | FileCheck %s
// CHECK: arg0: 73 182 182 73 182 182 73 182{{$}}
// CHECK: arg1: 73 146 36 73 146 36 73 146{{$}}
// CHECK: arg2: 255 255 255 255 255 255 255 255{{$}}
// CHECK: arg3: 0 3 6 1 4 7 2 5 8{{$}}

#include "Inputs/warp.h"

__device__ int takeTicket(int *Counter) {
  unsigned Together = activeMask();
  int Leader = __builtin_ctz(Together);
  int First = 0;
  if (lane() == Leader)
    First = __nvvm_atom_add_gen_i(Counter, __builtin_popcount(Together));
  First = __nvvm_shfl_sync_idx_i32(Together, First, Leader, 31);
  return First + __builtin_popcount(Together & ((1U << lane()) - 1));
}

KERNEL together(unsigned *Sides, unsigned *Turns, unsigned *After, int *Tickets,
                int Count) {
  unsigned Side;
  if (threadIdx.x % 3)
    asm volatile("activemask.b32 %0; // then" : "=r"(Side));
  else
    asm volatile("activemask.b32 %0; // else" : "=r"(Side));
  Sides[threadIdx.x] = Side;

  for (int Turn = 0; Turn != Count; ++Turn)
    if (threadIdx.x % 3 == Turn) {
      Turns[threadIdx.x] = activeMask();
      Tickets[threadIdx.x] = takeTicket(Tickets + 8);
    }
  After[threadIdx.x] = activeMask();
}
