// RUN: %{clang_cuda sm_90} -O2 -S %s -o %t.ptx
// RUN: %{each-device} ptx-run %t.ptx --kernel=counts 'u32[12]' | FileCheck %s --check-prefix=COUNTS
// RUN: %{each-device} ptx-run %t.ptx --kernel=pipeline --block=64 'u32[4]' | FileCheck %s --check-prefix=PIPELINE
//
// Nobody waits for ever for a thread that has trapped.
// RUN: not ptx-run %{device} %t.ptx --kernel=abandoned --block=2 2>&1 | FileCheck %s --check-prefix=ABANDONED
//
// Unoptimised, the loop that waits is in another function than the instruction.
// RUN: %{clang_cuda sm_90} -O0 -S -emit-llvm %s -o %t.ll
// RUN: ptx-run %{device} %t.ll --kernel=pipeline --block=64 'u32[4]' | FileCheck %s --check-prefix=PIPELINE

using Word = unsigned long long;

// Runs an instruction that takes a barrier, at a generic address, and a number.
#define UPDATE(Text, Barrier, N) asm volatile(Text " [%0], %1;" ::"l"(Barrier), "r"(N) : "memory")
#define ARRIVE(Text, Barrier, N) ({ \
    Word State; \
    asm volatile(Text " %0, [%1], %2;" : "=l"(State) : "l"(Barrier), "r"(N) : "memory"); \
    State; \
  })

static __device__ bool isOver(Word *Barrier, unsigned Parity) {
  unsigned Over;
  asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(Over) : "l"(Barrier), "r"(Parity) : "memory");
  return Over;
}
static __device__ bool hasPassed(Word *Barrier, Word State) {
  unsigned Over;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(Over) : "l"(Barrier), "l"(State) : "memory");
  return Over;
}
static __device__ unsigned pending(Word State) {
  unsigned Count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(Count) : "l"(State));
  return Count;
}

extern "C" __global__ void counts(unsigned *Out) {
  __shared__ Word Barrier;
  constexpr unsigned Most = (1 << 20) - 1;
  UPDATE("mbarrier.init.b64", &Barrier, Most);
  // The phase before the first counts as complete.
  // COUNTS: arg0: 1 0
  *Out++ = isOver(&Barrier, 1);
  *Out++ = isOver(&Barrier, 0);

  // COUNTS-SAME: {{^}} 1048575 4 0
  *Out++ = pending(ARRIVE("mbarrier.arrive_drop.noComplete.b64", &Barrier, Most - 4));
  Word State = ARRIVE("mbarrier.arrive.noComplete.b64", &Barrier, 2);
  *Out++ = pending(State);
  // Only the second of these is an arrival.
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(&Barrier) : "memory");
  asm volatile("cp.async.mbarrier.arrive.noinc.b64 [%0];" ::"l"(&Barrier) : "memory");
  *Out++ = hasPassed(&Barrier, State);
  // COUNTS-SAME: {{^}} 1
  ARRIVE("mbarrier.arrive.b64", &Barrier, 1);
  *Out++ = hasPassed(&Barrier, State);

  // The next phase expects those that did not drop out. Bytes may complete before they are expected.
  // COUNTS-SAME: {{^}} 4 0 0 1
  *Out++ = pending(ARRIVE("mbarrier.arrive.noComplete.b64", &Barrier, 3));
  UPDATE("mbarrier.complete_tx.b64", &Barrier, Most);
  ARRIVE("mbarrier.arrive.expect_tx.b64", &Barrier, Most - 1);
  *Out++ = isOver(&Barrier, 1);
  UPDATE("mbarrier.expect_tx.b64", &Barrier, 17);
  *Out++ = isOver(&Barrier, 1);
  UPDATE("mbarrier.complete_tx.b64", &Barrier, 16);
  *Out++ = isOver(&Barrier, 1);

  // COUNTS-SAME: {{^}} 0 1{{$}}
  asm volatile("mbarrier.inval.b64 [%0];" ::"l"(&Barrier) : "memory");
  UPDATE("mbarrier.init.b64", &Barrier, 1);
  *Out++ = isOver(&Barrier, 0);
  ARRIVE("mbarrier.arrive.b64", &Barrier, 1);
  *Out++ = isOver(&Barrier, 0);
}

// The first warp waits for the second, which fills one slot a phase; so running threads in order would hang.
// PIPELINE: arg0: 12345 24690 37035 49380{{$}}
extern "C" __global__ void pipeline(unsigned *Out) {
  __shared__ Word Full, Empty;
  __shared__ unsigned Slots[32];
  unsigned Lane = threadIdx.x % 32, Sum = 0;
  if (threadIdx.x == 0) {
    UPDATE("mbarrier.init.b64", &Full, 32);
    UPDATE("mbarrier.init.b64", &Empty, 32);
  }
  __syncthreads();
  for (unsigned Round = 0; Round != 5; ++Round) {
    if (threadIdx.x < 32) {
      while (!isOver(&Full, Round % 2))
        ;
      Sum = Sum * 10 + Slots[31 - Lane];
      ARRIVE("mbarrier.arrive.b64", &Empty, 1);
    } else {
      while (!isOver(&Empty, (Round + 1) % 2))
        ;
      Slots[Lane] = (Round + 1) * (32 - Lane);
      ARRIVE("mbarrier.arrive.b64", &Full, 1);
    }
  }
  if (threadIdx.x < 4)
    Out[Lane] = Sum;
}

// ABANDONED: error: {{.*}}trap
extern "C" __global__ void abandoned() {
  __shared__ Word Barrier;
  if (threadIdx.x == 0)
    UPDATE("mbarrier.init.b64", &Barrier, 1);
  __syncthreads();
  if (threadIdx.x == 1)
    __builtin_trap();
  while (!isOver(&Barrier, 0))
    ;
}
