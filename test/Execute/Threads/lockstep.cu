// Lanes pass values through volatile memory with no barrier, as they could
// before sm_70. The answers are those of lanes that run each statement together.
// RUN: %{clang_cuda sm_60} -O2 -S %s -o %t.sm60.ptx
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -S %s -o %t.O0.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.O0.ll

// DEFINE: %{shared} = --kernel=in_shared --block=64 'u32[8]'
// RUN: %{each-device} %{each-strategy} %t.ptx %{shared} | FileCheck %s --check-prefix=SHARED
// RUN: ptx-run %{device} %t.sm60.ptx %{shared} | FileCheck %s --check-prefix=SHARED
// RUN: ptx-run %{device} %t.O0.ptx %{shared} | FileCheck %s --check-prefix=SHARED
// RUN: ptx-run %{device} %t.ll %{shared} | FileCheck %s --check-prefix=SHARED
// RUN: ptx-run %{device} %t.O0.ll %{shared} | FileCheck %s --check-prefix=SHARED
// SHARED: arg0: 85344 2748064 225280 2157824 2364 196960 4096 578802{{$}}

// DEFINE: %{global} = --kernel=in_global --block=64 'u32[6]' 'u32[128]'
// RUN: %{each-device} %{each-strategy} %t.ptx %{global} | FileCheck %s --check-prefix=GLOBAL
// RUN: ptx-run %{device} %t.O0.ptx %{global} | FileCheck %s --check-prefix=GLOBAL
// RUN: ptx-run %{device} %t.O0.ll %{global} | FileCheck %s --check-prefix=GLOBAL
// GLOBAL: arg0: 514848 921760 28639232 5173308 28643328 32792{{$}}

// DEFINE: %{together} = --kernel=together --block=64 'u32[3]' 'u32[64]'
// RUN: %{each-device} %{each-strategy} %t.ptx %{together} | FileCheck %s --check-prefix=TOGETHER
// TOGETHER: arg0: 754400 192736 531360{{$}}

// RUN: %{each-device} ptx-run %t.ptx --kernel=rows --block=8,4 'u32[4]' | FileCheck %s --check-prefix=ROWS
// ROWS: arg0: 4 1 2 3{{$}}

#include "Inputs/warp.h"

using Word = volatile unsigned;

__attribute__((noinline)) __device__ unsigned get(Word *From) { return *From; }
__attribute__((noinline)) __device__ void put(Word *To, unsigned V) { *To = V; }

KERNEL in_shared(unsigned *Out) {
  __shared__ unsigned Plain[128];
  unsigned T = threadIdx.x, Lane = T % 32;
  Word *All = Plain, *Own = Plain + T / 32 * 64;

  // The last warp of a sum.
  Plain[T] = T * T;
  __syncthreads();
  if (T < 32)
    for (int Distance = 32; Distance; Distance /= 2)
      All[T] += All[T + Distance];
  if (T == 0)
    Out[0] = All[0];
  __syncthreads();

  // A scan, with fewer lanes at each step.
  Own[Lane] = T + 1;
  for (unsigned Distance = 1; Distance != 32; Distance *= 2)
    if (Lane >= Distance)
      Own[Lane] += Own[Lane - Distance];
  record(Out + 1, Own[Lane]);

  // The last lane tells the others.
  if (Lane == 31)
    Own[40] = T;
  record(Out + 2, Own[40]);

  // Each access is in a function of its own.
  put(Own + (Lane + 1) % 32, get(Own + Lane) + Lane);
  record(Out + 3, get(Own + 31 - Lane));

  // Of lanes that count in one bin, the one whose tag stays has won.
  Own[Lane] = 0;
  unsigned Bin = T * T % 7, Tagged;
  do {
    Tagged = Lane << 27 | ((Own[Bin] & 0xffff) + 1);
    Own[Bin] = Tagged;
  } while (Own[Bin] != Tagged);
  record(Out + 4, Own[Lane] & 0xffff);

  // Lanes come together after searches of very different lengths.
  Own[Lane] = Lane;
  unsigned Found = 0;
  while (Own[Found] != Lane / 16 * 30)
    ++Found;
  Own[32 + Lane] = Found + T;
  record(Out + 5, Own[63 - Lane]);

  // All read before any writes, so the warp counts once.
  Own[0] += 1;
  record(Out + 6, Own[0]);

  // Lanes leave the loop in different turns.
  for (unsigned Turn = 0; Turn <= Lane % 4; ++Turn)
    Own[Lane] += Own[Lane ^ 1] + Turn;
  record(Out + 7, Own[Lane ^ 3]);
}

KERNEL in_global(unsigned *Out, Word *Data) {
  unsigned T = threadIdx.x, Lane = T % 32;
  Word *Own = Data + T / 32 * 64;

  Own[Lane] = T * 3;
  record(Out, Own[Lane ^ 5]);

  Own[(Lane + 1) % 32] = Own[Lane] + 100;
  record(Out + 1, Own[Lane]);

  for (unsigned Distance = 16; Distance; Distance /= 2)
    if (Lane < Distance)
      Own[Lane] += Own[Lane + Distance];
  record(Out + 2, Own[0]);

  if (Lane % 3)
    put(Own + Lane, get(Own + Lane - 1) + 1);
  record(Out + 3, get(Own + 31 - Lane));

  // The first lane clears what all have read.
  unsigned Seen = Own[1];
  if (Lane == 0)
    Own[1] = 0;
  record(Out + 4, Seen);

  Own[Lane] = 1;
  if (Lane < 8)
    Own[Lane * 4 + 3] = T;
  record(Out + 5, Own[Lane]);
}

// The whole block reaches every access, so barriers are enough.
KERNEL together(unsigned *Out, Word *Data) {
  __shared__ unsigned Plain[64];
  unsigned T = threadIdx.x;
  Plain[T] = T * 5;
  record(Out, ((Word *)Plain)[T ^ 31]);
  Data[T] = T;
  unsigned Next = Data[T ^ 1];
  if (T % 4)
    Data[T] = Next + 7;
  record(Out + 1, Data[T ^ 2]);
  Data[T ^ 16] = Data[T] * 3;
  record(Out + 2, Data[T]);
}

// The first threads of several rows are in one warp.
KERNEL rows(Word *Data) {
  if (threadIdx.x == 0)
    Data[(threadIdx.y + 1) % 4] = Data[threadIdx.y] + threadIdx.y + 1;
}
