// Lanes meet between the volatile accesses of a critical section. The holder
// must get past those meetings while the rest of its warp polls, and the warp
// must still come together afterwards.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} ptx-run %t.ptx --block=64 'u32[4]' 'u32[1]' | FileCheck %s
// CHECK: arg0: 64 2016 0 32{{$}}

#include "Inputs/warp.h"

KERNEL count(volatile unsigned *Words, int *Lock) {
  while (__nvvm_atom_cas_gen_i(Lock, 0, 1) != 0) {
  }
  __nvvm_membar_gl();
  Words[1] += Words[0];
  Words[0] += 1;
  __nvvm_membar_gl();
  __nvvm_atom_xchg_gen_i(Lock, 0);
  __nvvm_atom_or_gen_i((int *)Words + 3, __builtin_popcount(activeMask()));
}
