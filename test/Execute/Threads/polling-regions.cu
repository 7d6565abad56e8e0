// Only the code from a loop that polls to the next barrier is resumable.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: ptx2spv %t.ptx --validate -o %t.spv --reflect=%t.json
// RUN: grep -E '"(name|threads)": "[a-z_-]*"' %t.json | FileCheck %s
// With the features of a CPU, one work-item runs the region for all.
// DEFINE: %{one} = %{each-device} ptx-run %t.ptx --block=96
// DEFINE: %{all} = %{each-device} %{each-strategy} %t.ptx --block=96

#include "Inputs/warp.h"

// The flag is set after the place where the waiting thread would join the rest.
// CHECK-LABEL: "handshake"
// CHECK-NEXT: "partly-resumable"
// RUN: %{one} --kernel=handshake 'u32[96]' | FileCheck %s --check-prefix=HANDSHAKE
// RUN: %{all} --kernel=handshake 'u32[96]' | FileCheck %s --check-prefix=HANDSHAKE
// HANDSHAKE: arg0:{{( 7){95} 49$}}
KERNEL handshake(unsigned *Out) {
  __shared__ unsigned Flag, Seen[96];
  __atomic_store_n(&Flag, 0, __ATOMIC_RELAXED);
  __syncthreads();
  unsigned Value = 7;
  if (threadIdx.x == 0) {
    while (!(Value = __atomic_load_n(&Flag, __ATOMIC_RELAXED))) {
    }
    Value += 7;
  }
  if (threadIdx.x == 70)
    __atomic_store_n(&Flag, 42, __ATOMIC_RELAXED);
  Seen[threadIdx.x] = Value;
  __syncthreads();
  Out[threadIdx.x] = Seen[95 - threadIdx.x];
}

// In each turn one warp hands a sum to another, which keeps it in a register.
// CHECK-LABEL: "relay"
// CHECK-NEXT: "partly-resumable"
// RUN: %{one} --kernel=relay 'u32[96]' u32:3 | FileCheck %s --check-prefix=RELAY
// RUN: %{all} --kernel=relay 'u32[96]' u32:3 | FileCheck %s --check-prefix=RELAY
// RELAY: arg0:{{( 192){32}( 0){64}$}}
KERNEL relay(unsigned *Out, unsigned Turns) {
  __shared__ volatile unsigned Box;
  unsigned Total = 0;
#pragma unroll 1
  for (unsigned Turn = 1; Turn <= Turns; ++Turn) {
    Box = 0;
    __syncthreads();
    if (threadIdx.x < 32) {
      unsigned Got;
      do
        Got = Box;
      while (__nvvm_vote_any_sync(Full, Got == 0));
      Total += Got;
    } else if (threadIdx.x >= 64) {
      if (unsigned Sum = warpSum(Turn); lane() == 0)
        Box = Sum;
    }
    __syncthreads();
  }
  Out[threadIdx.x] = Total;
}

// The region reaches each thread's own memory, so no other can stand in for it.
// CHECK-LABEL: "own_memory"
// CHECK-NEXT: "partly-resumable"
// RUN: %{one} --kernel=own_memory 'u32[96]' u32:1 | FileCheck %s --check-prefix=OWN
// OWN: arg0: 5 6 7 {{.*}} 98 99 100{{$}}
KERNEL own_memory(unsigned *Out, unsigned Index) {
  __shared__ unsigned Flag;
  unsigned Own[8];
  for (unsigned I = 0; I != 8; ++I)
    Own[I] = I * threadIdx.x;
  __atomic_store_n(&Flag, 0, __ATOMIC_RELAXED);
  __syncthreads();
  if (threadIdx.x == 95)
    __atomic_store_n(&Flag, 5, __ATOMIC_RELAXED);
  unsigned Value;
  while (!(Value = __atomic_load_n(&Flag, __ATOMIC_RELAXED))) {
  }
  Own[Index] += Value;
  __syncthreads();
  Out[threadIdx.x] = Own[Index * Index];
}

// Half a warp waits for the other half, which waits at the barrier.
// CHECK-LABEL: "deadlock"
// CHECK-NEXT: "partly-resumable"
// RUN: %{each-device-fails} ptx-run %t.ptx --block=96 --kernel=deadlock 'u32[1]:1' 2>&1 | FileCheck %s --check-prefix=STUCK
// RUN: %{each-device-fails} ptx-run %t.ptx --block=96 --features= --kernel=deadlock 'u32[1]:1' 2>&1 | FileCheck %s --check-prefix=STUCK
// STUCK-DAG: deadlock
// STUCK-DAG: arg0: 1{{$}}
KERNEL deadlock(unsigned *Flag) {
  if (threadIdx.x < 16) {
    while (!__atomic_load_n(Flag, __ATOMIC_RELAXED)) {
    }
    __nvvm_bar_warp_sync(Full);
  }
  __syncthreads();
  *Flag = 2;
}

// Not every thread comes to the region.
// CHECK-LABEL: "after_return"
// CHECK-NEXT: "resumable"
// RUN: %{one} --kernel=after_return 'u32[96]' | FileCheck %s --check-prefix=RETURN
// RETURN: arg0:{{( 3){40}( 0){56}$}}
KERNEL after_return(unsigned *Out) {
  __shared__ unsigned Flag;
  if (threadIdx.x >= 40)
    return;
  __atomic_store_n(&Flag, 0, __ATOMIC_RELAXED);
  __syncthreads();
  if (threadIdx.x == 39)
    __atomic_store_n(&Flag, 3, __ATOMIC_RELAXED);
  while (!__atomic_load_n(&Flag, __ATOMIC_RELAXED)) {
  }
  __syncthreads();
  Out[threadIdx.x] = Flag;
}

template <bool Atomic>
static __device__ __attribute__((always_inline)) void sumTurns(unsigned *Out) {
  __shared__ unsigned Flag, Last;
  unsigned Turn = 0, Sum = 0, Limit;
  Last = 4;
#pragma unroll 1
  do {
    __atomic_store_n(&Flag, 0, __ATOMIC_RELAXED);
    __syncthreads();
    if (++Turn; threadIdx.x == 95)
      __atomic_store_n(&Flag, Turn, __ATOMIC_RELAXED);
    while (!__atomic_load_n(&Flag, __ATOMIC_RELAXED)) {
    }
    Limit = Last;
    Sum += Atomic ? __atomic_load_n(&Flag, __ATOMIC_RELAXED) : Flag;
    __syncthreads();
  } while (Turn != Limit);
  Out[threadIdx.x] = Sum;
}

// What the region reads decides whether it runs again, so it is put back.
// CHECK-LABEL: "until_told"
// CHECK-NEXT: "resumable"
// RUN: %{one} --kernel=until_told 'u32[96]' | FileCheck %s --check-prefix=TOLD
// TOLD: arg0:{{( 10){96}$}}
KERNEL until_told(unsigned *Out) { sumTurns</*Atomic=*/true>(Out); }

// Plain loads after the wait are left out of the region, so this one stays.
// CHECK-LABEL: "told_after"
// CHECK-NEXT: "partly-resumable"
// RUN: %{one} --kernel=told_after 'u32[96]' | FileCheck %s --check-prefix=TOLD
KERNEL told_after(unsigned *Out) { sumTurns</*Atomic=*/false>(Out); }

// The region ends the kernel, so its last meeting does not wait for the lanes
// that have left. The shuffles before it are masked.
// CHECK-LABEL: "to_the_end"
// CHECK-NEXT: "partly-resumable"
// RUN: %{one} --kernel=to_the_end 'u32[16]' | FileCheck %s --check-prefix=END
// RUN: %{all} --kernel=to_the_end 'u32[16]' | FileCheck %s --check-prefix=END
// END: arg0:{{( 496){16}$}}
KERNEL to_the_end(unsigned *Out) {
  __shared__ unsigned Sum;
  if (threadIdx.x < 32)
    if (unsigned Total = warpSum(threadIdx.x); threadIdx.x == 0)
      __atomic_store_n(&Sum, Total, __ATOMIC_RELAXED);
  __syncthreads();
  if (threadIdx.x >= 16)
    return;
  unsigned Value;
  while (!(Value = __atomic_load_n(&Sum, __ATOMIC_RELAXED))) {
  }
  __nvvm_bar_warp_sync(Full);
  Out[threadIdx.x] = Value;
}

// A variable that one region only writes outlasts the next. In IR it is no
// different from one that carries a result.
// CHECK-LABEL: "kept_variable"
// CHECK-NEXT: "partly-resumable"
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: %{each-device} ptx-run %t.ll --block=96 --kernel=kept_variable 'u32[96]' 'u32[1]:5' | FileCheck %s --check-prefix=KEPT
// KEPT: arg0: 11 12 13 {{.*}} 105 106{{$}}
KERNEL kept_variable(unsigned *Out, unsigned *Flag) {
  volatile unsigned Own;
  unsigned First, Second;
  __syncthreads();
  while (!(First = __atomic_load_n(Flag, __ATOMIC_RELAXED))) {
  }
  Own = First + threadIdx.x;
  __syncthreads();
  while (!(Second = __atomic_load_n(Flag, __ATOMIC_RELAXED))) {
  }
  __syncthreads();
  Out[threadIdx.x] = Own + Second + 1;
}

// The first warp looks back at earlier blocks in step, while the others go
// straight to the barrier. Each thread keeps values of several sizes meanwhile.
// CHECK-LABEL: "look_back"
// CHECK-NEXT: "partly-resumable"
// DEFINE: %{scan} = --kernel=look_back --grid=40 'u32[1]' 'u64[40]'
// RUN: %{each-device} ptx-run %t.ptx --block=128 %{scan} | FileCheck %s --check-prefix=BACK
// RUN: %{each-device} ptx-run %t.ptx --block=100 %{scan} | FileCheck %s --check-prefix=BACK
// RUN: ptx2spv %t.ptx --kernel=look_back --features=cheap-barriers --spare-shared=16384 --emit=llvm | FileCheck %s --check-prefix=ROUNDS
// RUN: ptx2spv %t.ptx -g --features=cheap-barriers --spare-shared=65536 --validate -o %t.spv
// ROUNDS: call {{.*}} @__ptx2spv_rounds.look_back
// ROUNDS: "ptx2spv-waits-for"="started-blocks"
// BACK:      arg0: 0{{$}}
// BACK-NEXT: arg1: 8589934593 8589934595 8589934598 {{.*}} 8589935412{{$}}
KERNEL __launch_bounds__(128)
    look_back(unsigned *Wrong, volatile unsigned long long *Tiles) {
  constexpr unsigned long long OwnSum = 1ULL << 32, SumSoFar = 2ULL << 32;
  __shared__ unsigned Offset;
  unsigned Own = blockIdx.x + 1, Sum = 0;
  unsigned long long Wide = threadIdx.x * 0x100000001ULL;
  bool IsOdd = __nvvm_shfl_sync_bfly_i32(Full, threadIdx.x, 1, 31) % 2;
  __syncthreads();
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0)
      Tiles[blockIdx.x] = OwnSum | Own;
    unsigned Complete = 0;
    for (int Watched = blockIdx.x - 1 - threadIdx.x; !Complete; Watched -= 32) {
      unsigned long long Seen = SumSoFar;
      do {
        if (Watched >= 0)
          Seen = Tiles[Watched];
      } while (__nvvm_vote_any_sync(Full, Seen == 0));
      Complete = __nvvm_vote_ballot_sync(Full, Seen >= SumSoFar);
      unsigned Part = warpSum(Complete & ((1U << threadIdx.x) - 1) ? 0 : Seen);
      Sum += __nvvm_shfl_sync_idx_i32(Full, Part, 0, 31);
    }
    Wide += IsOdd ? Sum : 1;
    if (threadIdx.x == 0) {
      Tiles[blockIdx.x] = SumSoFar | (Sum + Own);
      Offset = Sum;
    }
  }
  __syncthreads();
  unsigned Added = threadIdx.x >= 32 ? 0 : threadIdx.x % 2 ? 1 : Offset;
  if (Offset != blockIdx.x * Own / 2 ||
      Wide != threadIdx.x * 0x100000001ULL + Added)
    *Wrong = 1;
}

// An assertion in the region names its own thread, not the one that stands in.
// RUN: ptx2spv %t.ptx --kernel=asserts --abi=context --features=cheap-barriers --spare-shared=16384 --emit=llvm | FileCheck %s --check-prefix=ASSERTS
// ASSERTS: call {{.*}} @__ptx2spv_rounds.asserts
// RUN: %{each-device-fails} ptx-run %t.ptx --block=96 --kernel=asserts 'u32[96]' | FileCheck %s --check-prefix=FAILS
// FAILS: thread: [70,0,0] Assertion `rare` failed
extern "C" __device__ void __assertfail(const char *, const char *, unsigned,
                                        const char *, unsigned long);
KERNEL __launch_bounds__(128) asserts(unsigned *Out) {
  __shared__ unsigned Flag;
  __atomic_store_n(&Flag, 0, __ATOMIC_RELAXED);
  __syncthreads();
  if (threadIdx.x == 95)
    __atomic_store_n(&Flag, 70, __ATOMIC_RELAXED);
  unsigned Seen;
  while (!(Seen = __atomic_load_n(&Flag, __ATOMIC_RELAXED))) {
  }
  if (Seen == threadIdx.x) {
    __assertfail("rare", "polling-regions.cu", 1, "asserts", 1);
    __builtin_unreachable();
  }
  Out[threadIdx.x] = Seen;
}
