// Blocks that are larger than a work-group. The sums tell which thread had which value.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -g -S -emit-llvm %s -o %t.ll
// DEFINE: %{run-1000-on-384} = --block=10,10,10 --fixed-block=10,10,10 --max-work-group=384
// DEFINE: %{run-1024-on-512} = --block=1024 --fixed-block=1024 --max-work-group=512
// DEFINE: %{run-33-on-32} = --block=33 --fixed-block=33 --max-work-group=32
// DEFINE: %{run-70-on-1} = --block=10,1,7 --fixed-block=10,1,7 --max-work-group=1

#include "Inputs/warp.h"

#define NOINLINE __attribute__((noinline)) __device__

NOINLINE unsigned coordinates() {
  return threadIdx.x + 100 * threadIdx.y + 10000 * threadIdx.z;
}

NOINLINE unsigned place() { return __nvvm_read_ptx_sreg_warpid() * 32 + lane(); }

struct Triple {
  unsigned Values[3];
};

// Each thread runs once, knows who it is, and has its own copy of a parameter.
// DEFINE: %{alone} = --kernel=alone 'u32[4]' bytes:050000000600000007000000
// RUN: %{each-device} ptx-run %t.ptx %{alone} %{run-1000-on-384} --grid=3,2 | FileCheck %s --check-prefix=ALONE-1000
// RUN: %{each-device} --skip-rusticl=line-info ptx-run %t.ll -g %{alone} %{run-33-on-32} | FileCheck %s --check-prefix=ALONE-33
// RUN: ptx-run %{device} %t.ptx %{alone} %{run-70-on-1} | FileCheck %s --check-prefix=ALONE-70
// ALONE-1000: arg0: 6000 3996999000 2458911544 4068991002{{$}}
// ALONE-33: arg0: 33 23408 23408 36498{{$}}
// ALONE-70: arg0: 70 226205 203023205 284912{{$}}
KERNEL alone(unsigned *Out, Triple Given) {
  __nvvm_atom_add_gen_i((int *)Out, 1);
  record(Out + 1, place());
  record(Out + 2, coordinates());
  Given.Values[thread() % 3] += thread();
  record(Out + 3, Given.Values[thread() % 3] + Given.Values[(thread() + 1) % 3]);
}

__device__ unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }

/// Gives \p V to the block, and takes that of thread \p From.
__device__ unsigned exchange(unsigned V, unsigned From) {
  __shared__ unsigned Posted[1024];
  Posted[place()] = V;
  __syncthreads();
  V = Posted[From];
  __syncthreads();
  return V;
}

// Values and a local array live across the barriers of a loop.
// DEFINE: %{keeps} = --kernel=keeps 'u32[1]' u32:5
// RUN: %{each-device} ptx-run %t.ptx %{keeps} %{run-1024-on-512} | FileCheck %s --check-prefix=KEEPS-1024
// RUN: %{each-device} --skip-rusticl=line-info ptx-run %t.ll -g %{keeps} %{run-1000-on-384} | FileCheck %s --check-prefix=KEEPS-1000
// RUN: %{each-device} ptx-run %t.ptx %{keeps} %{run-70-on-1} | FileCheck %s --check-prefix=KEEPS-70
// KEEPS-1024: arg0: 914551424{{$}}
// KEEPS-1000: arg0: 1009627777{{$}}
// KEEPS-70: arg0: 18735710{{$}}
KERNEL keeps(unsigned *Out, unsigned Rounds) {
  unsigned V = thread(), Own[8];
  for (unsigned I = 0; I != 8; ++I)
    Own[I] = thread() * 8 + I;
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    Own[(thread() + Round) % 8] += V;
    V = exchange(V, (thread() + 1) % threads()) + Own[Round];
  }
  record(Out, V + Own[thread() % 8]);
}

// A local variable or parameter has one address, at which each thread finds its own.
// DEFINE: %{posts} = --kernel=posts 'u32[8]' bytes:640000006500000066000000 --block=8 --fixed-block=8 --max-work-group=3
// RUN: %{each-device} ptx-run %t.ptx %{posts} | FileCheck %s --check-prefix=POSTS
// RUN: ptx-run %{device} %t.ll %{posts} | FileCheck %s --check-prefix=POSTS
// RUN: ptx-run %{device} %t.ptx %{posts} --force-resumable | FileCheck %s --check-prefix=POSTS
// POSTS: arg0: 100 106 112 115 117 123 126 132{{$}}
KERNEL posts(unsigned *Out, Triple Given) {
  __shared__ unsigned *volatile Posted[2];
  unsigned Own[4];
  for (unsigned I = 0; I != 4; ++I)
    Own[I] = thread() * 4 + I;
  if (thread() == 0) {
    Posted[0] = Own;
    Posted[1] = Given.Values;
  }
  __syncthreads();
  Out[thread()] = Posted[0][thread() % 4] + Posted[1][thread() % 3];
}

NOINLINE unsigned descend(unsigned Depth) {
  if (!Depth)
    return 0;
  volatile unsigned Own = thread() * Depth;
  unsigned Mirrored = exchange(descend(Depth - 1), threads() - 1 - thread());
  return Own + 3 * Mirrored;
}

// So does the stack.
// RUN: %{each-device} ptx-run %t.ptx --kernel=recurses 'u32[1]' u32:3 %{run-1000-on-384} | FileCheck %s --check-prefix=STACK
// STACK: arg0: 1401064408{{$}}
KERNEL recurses(unsigned *Out, unsigned Depth) { record(Out, descend(Depth)); }

// Warps lie across turns, and some of their lanes have left.
// DEFINE: %{warps} = --kernel=warps 'u32[2]' u32:900 --block=10,10,10 --fixed-block=10,10,10
// RUN: %{each-device} %{each-strategy} %t.ptx %{warps} --max-work-group=100 | FileCheck %s --check-prefix=WARPS
// WARPS: arg0: 2468710496 243000000{{$}}
KERNEL warps(unsigned *Out, unsigned Staying) {
  if (thread() >= Staying)
    return;
  record(Out, __nvvm_redux_sync_add(thread(), Full));
  record(Out + 1, __nvvm_bar0_popc(thread() % 3 == 0));
}
