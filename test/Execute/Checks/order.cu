// The checker knows each way to order accesses to shared memory. Every kernel is
// right if IsRight is 1, and otherwise has one race.
//
// RUN: ptx-cc -ptx -arch=sm_80 -lineinfo %s -o %t.ptx
// DEFINE: %{kernel} =
// DEFINE: %{on} = %{device}
// DEFINE: %{launch} = ptx-run %{on} %t.ptx --check=memory,races --kernel=%{kernel} --grid=2 --block=128 'u32[256]'
// DEFINE: %{test} = %{launch} u32:1 | FileCheck %s --check-prefix=RIGHT && \
// DEFINE:   not %{launch} u32:0 2>&1 | FileCheck %s --check-prefixes=RACE,%{kernel}
// RIGHT: arg0:{{( 1){255} 1$}}
// RACE: error: {{.*}} races with the {{.*}} at {{.*}}order.cu:

#define KERNEL(Name) extern "C" __global__ void Name(unsigned *Out, unsigned IsRight)
#define T threadIdx.x
#define RESULT Out[blockIdx.x * 128 + T]

__shared__ unsigned Words[128];

// REDEFINE: %{kernel} = barrier
// RUN: %{test}
// barrier: of the 512-byte shared variable 'Words'
KERNEL(barrier) {
  unsigned Same = 1;
#pragma unroll 1
  for (unsigned Turn = 0; Turn != 4; ++Turn) {
    Words[T] = T + Turn;
    __syncthreads();
    Same &= Words[127 - T] == 127 - T + Turn;
    // Only the third turn lacks it.
    if (IsRight || Turn != 2)
      __syncthreads();
  }
  RESULT = Same;
}

// REDEFINE: %{kernel} = warp
// RUN: %{test}
// warp: the other thread is
KERNEL(warp) {
  Words[T] = T;
  __syncwarp();
  unsigned Other = T ^ (IsRight ? 31 : 32);
  unsigned Seen = Words[Other];
  Seen = __shfl_xor_sync(~0U, Seen, 31);
  Words[T] = 1000;
  RESULT = Seen == T;
}

// REDEFINE: %{kernel} = tiles
// RUN: %{test}
// tiles: the other thread is
KERNEL(tiles) {
  Words[T] = T;
  __syncwarp(0xffU << (T & 24));
  unsigned Other = T ^ (IsRight ? 7 : 8);
  RESULT = Words[Other] == Other;
}

// REDEFINE: %{kernel} = named
// RUN: %{test}
// named: the other thread is
KERNEL(named) {
  unsigned Pair = T / 64, Same = 1;
  if (T % 64 < 32) {
    Words[T] = T;
    asm volatile("bar.arrive %0, 64;" ::"r"(1 + Pair) : "memory");
  } else {
    asm volatile("bar.sync %0, 64;" ::"r"(1 + Pair) : "memory");
    unsigned Other = (T - 32) ^ (IsRight ? 0 : 64);
    Same = Words[Other] == Other;
  }
  RESULT = Same;
}

// REDEFINE: %{kernel} = flag
// RUN: %{test}
// flag: 'Words'
KERNEL(flag) {
  __shared__ volatile unsigned Ready;
  if (T == 0)
    Ready = 0;
  __syncthreads();
  if (T == 127) {
    if (IsRight)
      Words[0] = 5;
    __threadfence_block();
    Ready = 1;
    if (!IsRight)
      Words[0] = 6;
  }
  if (T < 32)
    while (!Ready)
      ;
  __threadfence_block();
  // Clang has all threads make this load, and most discard it.
  RESULT = T >= 32 || Words[0] == 5;
}

// REDEFINE: %{kernel} = lock
// RUN: %{test}
// lock: 'Words'
KERNEL(lock) {
  __shared__ unsigned Lock;
  if (T == 0)
    Lock = Words[0] = 0;
  __syncthreads();
  if (!IsRight && T == 127)
    Words[0] = 1000;
  else if (T % 16 == 0) {
    while (atomicCAS(&Lock, 0, 1))
      ;
    Words[0] += 1;
    __threadfence_block();
    Lock = 0;
  }
  __syncthreads();
  RESULT = Words[0] == 8;
}

// REDEFINE: %{kernel} = counts
// RUN: %{test}
// counts: 'Words'
KERNEL(counts) {
  Words[T] = 0;
  __syncthreads();
  atomicAdd(&Words[T / 2], 1);
  // The loop of CUDA's guide, which starts with a plain load.
  for (unsigned Old = Words[64], Seen; (Seen = atomicCAS(&Words[64], Old, Old + 2)) != Old;)
    Old = Seen;
  __syncthreads();
  atomicAdd(&Words[T / 2], 1);
  if (IsRight)
    __syncthreads();
  RESULT = Words[(T + 17) % 65] == ((T + 17) % 65 == 64 ? 256 : 4);
}

// REDEFINE: %{kernel} = lockstep
// RUN: %{test}
// lockstep: 'Words'
KERNEL(lockstep) {
  Words[T] = 1;
  if (IsRight)
    __syncthreads();
  if (T < 32) {
    volatile unsigned *Sums = Words;
    Sums[T] += Sums[T + 64] + Sums[T + 96];
    for (unsigned Step = 32; Step; Step /= 2)
      Sums[T] += Sums[T + Step];
  }
  __syncthreads();
  RESULT = Words[0] == 128;
}

// REDEFINE: %{kernel} = mbarrier
// RUN: %{test}
// mbarrier: 'Words'
KERNEL(mbarrier) {
  __shared__ unsigned long long Object;
  unsigned At = __cvta_generic_to_shared(&Object), Same = 1, Phase = 0;
  if (T == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 128;" ::"r"(At) : "memory");
  __syncthreads();
  auto Meet = [&] {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(At) : "memory");
    for (unsigned IsOver = 0; !IsOver;)
      asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                   : "=r"(IsOver) : "r"(At), "r"(Phase) : "memory");
    Phase ^= 1;
  };
#pragma unroll 1
  for (unsigned Turn = 0; Turn != 3; ++Turn) {
    Words[T] = T + Turn;
    Meet();
    Same &= Words[127 - T] == 127 - T + Turn;
    if (IsRight || Turn != 1)
      Meet();
  }
  RESULT = Same;
}

// Neighbouring bytes are apart, and so are writes of one value.
// REDEFINE: %{kernel} = harmless
// RUN: %{test}
// harmless: 'Bytes'
KERNEL(harmless) {
  __shared__ unsigned char Bytes[128];
  Words[0] = IsRight + 4;
  Bytes[IsRight ? T : T / 2] = T;
  asm volatile("" ::: "memory");
  RESULT = Words[0] == 5 && Bytes[T] == T;
}

// What a thread wrote before it exited is ordered by the others' barrier.
// REDEFINE: %{kernel} = exits
// RUN: %{test}
// exits: 'Words'
KERNEL(exits) {
  RESULT = 1;
  if (T >= 64) {
    for (unsigned Turn = 0; Turn != 3; ++Turn)
      __syncwarp();
    Words[T] = T;
    return;
  }
  if (IsRight)
    __syncthreads();
  RESULT = Words[T + 64] == T + 64;
}

// The compiler has all threads make these loads: one with two uses, and one
// that it takes out of a loop.
// REDEFINE: %{kernel} = speculated
// RUN: %{test}
// speculated: 'Words'
KERNEL(speculated) {
  if (T == 0)
    Words[0] = IsRight + 2;
  __syncwarp();
  RESULT = (T < 64 - 32 * IsRight ? Words[0] * Words[0] : 9) / 9;
}

// REDEFINE: %{kernel} = hoisted
// RUN: %{test}
// hoisted: 'Words'
KERNEL(hoisted) {
  if (T == 0)
    Words[0] = IsRight;
  __syncwarp();
  unsigned Sum = 0;
#pragma unroll 1
  for (unsigned Turn = 0; Turn != blockDim.x; ++Turn)
    Sum += T + Turn < 33 - IsRight ? Words[0] : 1;
  RESULT = Sum / 128;
}

// Only the last thread to count may start the count again.
// REDEFINE: %{kernel} = restarts
// RUN: %{test}
// restarts: 'Words'
KERNEL(restarts) {
  Words[T] = 0;
  __syncthreads();
  if (atomicAdd(&Words[0], 1) == 127 * IsRight)
    Words[0] = 1;
  __syncthreads();
  RESULT = Words[0];
}

// An atomic update of a byte rewrites its whole word.
// REDEFINE: %{kernel} = bytes
// RUN: %{test}
// bytes: 'Few'
KERNEL(bytes) {
  __shared__ __align__(4) unsigned char Few[3];
  if (T < 3)
    Few[T] = 0;
  __syncthreads();
  if (T < 2)
    __atomic_fetch_add(&Few[T], 1, __ATOMIC_RELAXED);
  if (T == 64 || (T == 96 && !IsRight))
    Few[2] = T / 32 - 1;
  __syncthreads();
  RESULT = Few[T % 3];
}

// The first thread's own atomic does not order its store for the others.
// REDEFINE: %{kernel} = zeroes
// RUN: %{test}
// zeroes: 'Words'
KERNEL(zeroes) {
  if (T == 0)
    Words[0] = 0;
  if (IsRight)
    __syncthreads();
  atomicAdd(&Words[0], 1);
  __syncthreads();
  RESULT = Words[0] == 128;
}

// nvcc loads a whole vector for three of its parts.
// REDEFINE: %{kernel} = holes
// RUN: %{test}
// holes: 'Fours'
KERNEL(holes) {
  __shared__ __align__(16) unsigned Fours[128][4];
  for (unsigned Part = 0; Part != 4; ++Part)
    Fours[T][Part] = Part;
  __syncthreads();
  unsigned X, Y, Z, W;
  asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(X), "=r"(Y), "=r"(Z), "=r"(W)
               : "l"(__cvta_generic_to_shared(Fours[T ^ 32])) : "memory");
  Fours[T][2 - IsRight] = 100;
  RESULT = X + Z + W == 5;
}

// It also spells one address in two ways.
// REDEFINE: %{kernel} = spellings
// RUN: %{test}
// spellings: 'Words'
KERNEL(spellings) {
  Words[T] = 0;
  if (IsRight)
    __syncthreads();
  if (T >= Words[1])
    asm volatile("{ .reg .b32 at; mov.u32 at, Words; red.shared.max.u32 [at+4], %0; }" ::"r"(T) : "memory");
  __syncthreads();
  RESULT = Words[1] == 127;
}

// A load under a lock is used after the plain store that gives the lock back.
// REDEFINE: %{kernel} = unlocks
// RUN: %{test}
// unlocks: 'Words'
KERNEL(unlocks) {
  __shared__ unsigned Lock;
  RESULT = 1;
  if (T == 0)
    Lock = 0, Words[0] = 1;
  __syncthreads();
  if (!IsRight && T == 127)
    Words[0] = 1000;
  if (T % 32 == 0) {
    while (atomicCAS(&Lock, 0, 1))
      ;
    unsigned Seen = Words[0];
    Words[0] = T + 2;
    asm volatile("" ::: "memory");
    Lock = 0;
    if (Out[255] != 7)
      RESULT = Seen != 0;
  }
}

// REDEFINE: %{on} = --platform=pocl
// REDEFINE: %{kernel} = barrier
// RUN: %if pocl %{ %{test} %}
// REDEFINE: %{kernel} = named
// RUN: %if pocl %{ %{test} %}
// REDEFINE: %{on} = %{device} --max-work-group=48
// REDEFINE: %{kernel} = warp
// RUN: %{test}
