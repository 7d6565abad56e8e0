// Kernels in which only some threads reach a meeting.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = %{each-device} %{each-strategy} %t.ptx --block=64
// RUN: ptx2spv %t.ptx -o %t.spv --reflect=%t.json
// RUN: grep '"threads":' %t.json | not grep -v masked

#include "Inputs/warp.h"

// A barrier waits for the threads that leave, so their stores are seen.
// RUN: %{run} --kernel=leaves_a_value 'u32[64]' u32:40 | FileCheck %s --check-prefix=LEAVES
// LEAVES: arg0:{{( 7){24}( 1){16}( 0){24}$}}
KERNEL leaves_a_value(unsigned *Out, unsigned N) {
  __shared__ unsigned Words[64];
  if (threadIdx.x >= N) {
    Words[threadIdx.x] = 7;
    return;
  }
  Words[threadIdx.x] = 1;
  __syncthreads();
  Out[threadIdx.x] = Words[63 - threadIdx.x];
}

// The same from a loop: thread I leaves before the barrier of turn I, and each
// thread counts those that it has seen leave.
// RUN: %{run} --kernel=leaves_a_loop 'u32[64]' | FileCheck %s --check-prefix=LOOP
// LOOP: arg0: 0 1 2 3 4 {{.*}} 61 62 63{{$}}
KERNEL leaves_a_loop(unsigned *Out) {
  __shared__ unsigned Left[65];
  Left[threadIdx.x] = 0;
  __syncthreads();
  unsigned Seen = 0;
#pragma unroll 1
  for (unsigned Turn = 0; Turn != threadIdx.x; ++Turn) {
    __syncthreads();
    Seen += Left[Turn];
  }
  Left[threadIdx.x] = 1;
  Out[threadIdx.x] = Seen;
}

// The same where no thread can skip the loop, so that all leave by one edge.
// RUN: %{run} --kernel=only_way_out 'u32[64]' | FileCheck %s --check-prefix=LOOP
KERNEL only_way_out(unsigned *Out) {
  __shared__ unsigned Left[65];
  Left[threadIdx.x] = 0;
  unsigned Seen = 0, Turn = 0;
#pragma unroll 1
  do {
    __syncthreads();
    Seen += Left[Turn];
  } while (Turn++ != threadIdx.x);
  Left[threadIdx.x + 1] = 1;
  Out[threadIdx.x] += Seen;
}

// Each thread keeps the result of its own last turn.
// RUN: %{run} --kernel=last_result 'u32[64]' | FileCheck %s --check-prefix=LAST
// LAST: arg0:{{( 32 24 16 8){16}$}}
KERNEL last_result(unsigned *Out) {
  unsigned Lanes, Turn = 0;
#pragma unroll 1
  do
    Lanes = activeMask();
  while (Turn++ != threadIdx.x % 4);
  Out[threadIdx.x] = __builtin_popcount(Lanes);
}

// With no thread in it, this loop would take 2^32 turns.
// RUN: %{run} --kernel=nobody_loops 'u32[64]' u32:0 | FileCheck %s --check-prefix=NOBODY
// RUN: %{run} --kernel=nobody_loops 'u32[64]' u32:5 | FileCheck %s --check-prefix=FIVE
// NOBODY: arg0:{{( 0){64}$}}
// FIVE: arg0:{{( 20){5}( 0){59}$}}
KERNEL nobody_loops(unsigned *Out, unsigned N) {
  if (threadIdx.x >= N)
    return;
#pragma unroll 1
  for (unsigned Turn = 1; Turn != N; ++Turn)
    Out[threadIdx.x] += __nvvm_bar0_popc(1);
}

// Lanes that are not there add nothing, and are nobody's peers.
// RUN: %{run} --kernel=peers 'u32[64]' | FileCheck %s --check-prefix=PEERS
// PEERS: arg0:{{( 0 801 1601 1601){16}$}}
KERNEL peers(unsigned *Out) {
  bool TakesPart = lane() % 4;
  unsigned Lanes = __nvvm_vote_ballot_sync(Full, TakesPart);
  if (!TakesPart)
    return;
  unsigned Peers = __nvvm_match_any_sync_i32(Lanes, lane() & 2);
  Out[threadIdx.x] = __nvvm_redux_sync_add(100, Peers) +
                     __nvvm_redux_sync_umin(lane(), Lanes);
}
