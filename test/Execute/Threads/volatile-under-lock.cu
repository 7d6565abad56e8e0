// Volatile accesses in a critical section need no meetings. Where the lock is
// hidden in functions they get some: then the holder must pass those while the
// rest of its warp polls, and the warp must still come together afterwards.
// RUN: %clang_cuda -O2 -S -DINLINE=always_inline %s -o %t.ptx
// RUN: %clang_cuda -O2 -S -DINLINE=noinline %s -o %t.hidden.ptx
// RUN: %{each-device} ptx-run %t.ptx --block=64 'u32[3]' 'u32[1]' | FileCheck %s
// RUN: %{each-device} ptx-run %t.hidden.ptx --block=64 'u32[3]' 'u32[1]' | FileCheck %s
// Threads that take turns pass the lock from warp to warp.
// RUN: %{each-device} ptx-run %t.hidden.ptx --block=64 --fixed-block=64 --max-work-group=24 'u32[3]' 'u32[1]' | FileCheck %s
// CHECK: arg0: 64 2016 32{{$}}

// RUN: ptx2spv --emit=nvvm %t.ptx | %opt -passes=ptx2spv-lockstep -S \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not=meet.sync
// PLAIN: store volatile
// RUN: ptx2spv --emit=nvvm %t.hidden.ptx | %opt -passes=ptx2spv-lockstep -S | grep meet.sync

#include "Inputs/warp.h"

__attribute__((INLINE)) __device__ inline bool tryLock(int *Lock) {
  return __nvvm_atom_cas_gen_i(Lock, 0, 1) == 0;
}

KERNEL count(volatile unsigned *Words, int *Lock) {
  while (!tryLock(Lock)) {
  }
  __nvvm_membar_gl();
  Words[1] += Words[0];
  Words[0] += 1;
  __nvvm_membar_gl();
  __nvvm_atom_xchg_gen_i(Lock, 0);
  __nvvm_atom_or_gen_i((int *)Words + 2, __builtin_popcount(activeMask()));
}
