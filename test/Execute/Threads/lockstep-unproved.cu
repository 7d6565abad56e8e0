// Lanes meet wherever it is not proved that they need not. Each case has a
// kernel of its own, so that no other meeting hides a missing one.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -S %s -o %t.O0.ptx
// DEFINE: %{run} = ptx-run %{device} --block=32 --features=

#include "Inputs/warp.h"

using Word = volatile int;

/// Sums 1 to 32 in place.
__attribute__((always_inline)) __device__ inline void sum(int *Plain, int *Out) {
  unsigned T = threadIdx.x;
  Word *Words = Plain;
  Plain[T] = T + 1;
  if (T < 16) {
    Words[T] += Words[T + 16];
    Words[T] += Words[T + 8];
    Words[T] += Words[T + 4];
    Words[T] += Words[T + 2];
    Words[T] += Words[T + 1];
  }
  if (T == 0)
    *Out = Words[0];
}
// SUM: arg0: 528{{$}}

// RUN: %{run} %t.O0.ptx --kernel=spilled 's32[1]' 's32[32]' | FileCheck %s --check-prefix=SUM
KERNEL spilled(int *Out, int *Data) { sum(Data, Out); }

// RUN: %{each-device} ptx-run %t.ptx --kernel=loaded --block=32 's32[1]' | FileCheck %s --check-prefix=SUM
__device__ int Buffer[32];
__device__ int *Pointer = Buffer;
KERNEL loaded(int *Out) { sum(Pointer, Out); }

// To claim a word and clear it later keeps no lane out.
// RUN: %{run} %t.ptx --kernel=claims 's32[1]' 's32[1]' | FileCheck %s --check-prefix=SUM
KERNEL claims(int *Out, int *Claimed) {
  __shared__ int Data[32];
  int Old = __nvvm_atom_xchg_gen_i(Claimed, 1);
  sum(Data, Out);
  Data[threadIdx.x] = Old;
  *Claimed = 0;
}

// Nor does a lock for each lane.
// RUN: %{run} %t.ptx --kernel=own_locks 's32[1]' 's32[32]' | FileCheck %s --check-prefix=SUM
KERNEL own_locks(int *Out, int *Locks) {
  __shared__ int Data[32];
  if (__nvvm_atom_cas_gen_i(Locks + threadIdx.x, 0, 1) == 0) {
    sum(Data, Out);
    __nvvm_atom_xchg_gen_i(Locks + threadIdx.x, 0);
  }
}

// From here on, each lane ors what it saw into one word and ands it into another.
__attribute__((always_inline)) __device__ inline void report(int *Out, int Seen) {
  __nvvm_atom_or_gen_i(Out, Seen);
  __nvvm_atom_and_gen_i(Out + 1, Seen);
}
// DEFINE: %{all-see-32} = 's32[2]:0,-1' 's32[1]' | FileCheck %s --check-prefix=ALL
// ALL: arg0: 32 32{{$}}

// RUN: %{run} %t.ptx --kernel=adds %{all-see-32}
KERNEL adds(int *Out, int *Count) {
  __nvvm_atom_add_gen_i(Count, 1);
  report(Out, *(Word *)Count);
}

// These two become compare-exchange loops.
// RUN: %{run} %t.ptx --kernel=increments %{all-see-32}
KERNEL increments(int *Out, unsigned *Count) {
  __nvvm_atom_inc_gen_ui(Count, 1000);
  report(Out, *(Word *)Count);
}

// RUN: %{run} %t.ptx --kernel=adds_floats %{all-see-32}
KERNEL adds_floats(int *Out, float *Count) {
  __nvvm_atom_add_gen_f(Count, 1);
  report(Out, *(volatile float *)Count);
}

// RUN: %{run} %t.ptx --kernel=exchanges %{all-see-32}
KERNEL exchanges(int *Out, int *Value) {
  if (threadIdx.x == 31)
    __nvvm_atom_cas_gen_i(Value, 0, 32);
  report(Out, *(Word *)Value);
}

// Each lane tries the lock before the winner gives it back.
// RUN: %{run} %t.ptx --kernel=tries 's32[1]' 's32[1]' | FileCheck %s --check-prefix=ONE
// ONE: arg0: 1{{$}}
KERNEL tries(int *Out, int *Lock) {
  if (__nvvm_atom_cas_gen_i(Lock, 0, 1) == 0) {
    __nvvm_atom_add_gen_i(Out, 1);
    *(Word *)Lock = 0;
  }
}

// The rows of a warp share %tid.x, even in a kernel that never reads %tid.y.
// RUN: ptx-run %{device} %t.ptx --kernel=rows --block=1,32 's32[1]' | FileCheck %s --check-prefix=ONE
KERNEL rows(Word *Counts) { Counts[threadIdx.x] += 1; }

// RUN: ptx-run %{device} %t.ptx --kernel=leaders --block=4,8 's32[1]' | FileCheck %s --check-prefix=ONE
KERNEL leaders(Word *Count) {
  if (threadIdx.x == 0)
    *Count += 1;
}

// RUN: %{each-device} ptx-run %t.ptx --kernel=flag --block=32 's32[1]' 's32[1]' | FileCheck %s --check-prefix=FLAG
// FLAG: arg0: 32{{$}}
KERNEL flag(int *Out, Word *Flag) {
  if (threadIdx.x < 32 && !*Flag) {
    __nvvm_atom_add_gen_i(Out, 1);
    *Flag = 1;
  }
}

// The holders meet while the lanes that share their locks still spin.
// RUN: %{each-device} ptx-run %t.ptx --kernel=buckets --block=64 's32[4]' 's32[4]' | FileCheck %s --check-prefix=BUCKETS
// BUCKETS: arg0: 16 16 16 16{{$}}
KERNEL buckets(Word *Counts, int *Locks) {
  int *Lock = Locks + threadIdx.x % 4;
  while (*(Word *)Lock || __nvvm_atom_cas_gen_i(Lock, 0, 1)) {
  }
  Counts[threadIdx.x % 4] += 1;
  __nvvm_membar_gl();
  __nvvm_atom_xchg_gen_i(Lock, 0);
}
