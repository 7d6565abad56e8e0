// Which other blocks a kernel may wait for. Taking a wait for less than it is
// hangs, and taking it for more is slow.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: ptx2spv %t.ptx -o %t.spv --reflect=- | grep -E '^      "(name|waits_for)"' | FileCheck %s

#define KERNEL extern "C" __global__ void
#define LOOP _Pragma("nounroll") for

// CHECK:      "levels"
// CHECK-NEXT: "any-block"
KERNEL levels(int *Counts, int Levels) {
  LOOP(int Level = Levels - 1; Level >= 0; --Level) {
    __nvvm_atom_add_gen_i(Counts + Level, 1);
    while (((volatile int *)Counts)[Level] < gridDim.x)
      ;
  }
}

static __device__ __attribute__((always_inline)) int lookBack(volatile int *Sums) {
  int Total = 0, Sum;
  LOOP(int Block = blockIdx.x - 1; Block >= 0; --Block) {
    while (!(Sum = Sums[Block]))
      ;
    Total += Sum;
  }
  return Total;
}

// CHECK-NEXT: "scan"
// CHECK-NEXT: "started-blocks"
KERNEL scan(volatile int *Sums) { Sums[blockIdx.x] = lookBack(Sums) + 1; }

// CHECK-NEXT: "scan_and_barrier"
// CHECK-NEXT: "any-block"
KERNEL scan_and_barrier(volatile int *Sums, int *Count) {
  Sums[blockIdx.x] = lookBack(Sums) + 1;
  __nvvm_atom_add_gen_i(Count, 1);
  while (*(volatile int *)Count < gridDim.x)
    ;
}

// CHECK-NEXT: "lock"
// CHECK-NEXT: "started-blocks"
KERNEL lock(int *Lock, volatile int *Count) {
  while (__nvvm_atom_cas_gen_i(Lock, 0, 1))
    ;
  *Count = *Count + 1;
  __nvvm_atom_xchg_gen_i(Lock, 0);
}

// CHECK-NEXT: "roll_call"
// CHECK-NEXT: "any-block"
KERNEL roll_call(int *Present) {
  while (__nvvm_atom_or_gen_i(Present, 1 << blockIdx.x) != (1 << gridDim.x) - 1)
    ;
}

// CHECK-NEXT: "search"
// CHECK-NEXT: "started-blocks"
KERNEL search(volatile int *Found, const int *Words, int Count) {
  LOOP(int I = 0; I < Count && !*Found; ++I)
    if (Words[I] == 77)
      *Found = I;
}

// CHECK-NEXT: "guess"
// CHECK-NEXT: "started-blocks"
KERNEL guess(volatile int *Found, unsigned Seed, int Count) {
  LOOP(int I = 0; I < Count && !*Found; ++I)
    if ((Seed = Seed * 5 + threadIdx.x) == 77)
      *Found = 1;
}

// CHECK-NEXT: "queue"
// CHECK-NOT:  waits_for
KERNEL queue(int *Next, int *Out, int Count) {
  for (int I; (I = __nvvm_atom_add_gen_i(Next, 1)) < Count;)
    Out[I] = 1;
}

// Clang chooses between the address of the constant and that of a sum.
constexpr int Start = 1;
static __device__ __attribute__((always_inline)) int
lookBackOr(const volatile int &Otherwise, const volatile int *Sums) {
  int Total = 0, Sum;
  LOOP(int Block = blockIdx.x - 1 - threadIdx.x; Total < 100; Block -= 32) {
    while (!(Sum = Block < 0 ? Otherwise : Sums[Block]))
      ;
    Total += Sum;
  }
  return Total;
}

// CHECK-NEXT: "scan_from_constant"
// CHECK-NEXT: "started-blocks"
KERNEL scan_from_constant(int *Sums) {
  Sums[blockIdx.x] = lookBackOr(Start, Sums);
}

// CHECK-NEXT: "scan_from_flag"
// CHECK-NEXT: "any-block"
KERNEL scan_from_flag(int *Sums, int *Flag) {
  Sums[blockIdx.x] = lookBackOr(*Flag, Sums);
}

// Only the choice depends on the block, which still waits for all the others.
// CHECK-NEXT: "all_but_own"
// CHECK-NEXT: "any-block"
constexpr long Raised = 1;
KERNEL all_but_own(volatile long *Flags) {
  Flags[blockIdx.x] = 1;
  const volatile long *Others = Flags;
  LOOP(int Block = gridDim.x - 1; Block >= 0; --Block)
    while (!(Block == blockIdx.x ? Raised : Others[Block]))
      ;
}

static __device__ __attribute__((always_inline)) void scanAt(volatile int *Sums, int Tile) {
  int Total = 1, Sum;
  LOOP(int Earlier = Tile - 1; Earlier >= 0; --Earlier) {
    while (!(Sum = Sums[Earlier]))
      ;
    Total += Sum;
  }
  Sums[Tile] = Total;
}

// The first blocks to start may have the last tiles.
// CHECK-NEXT: "falling_ticket"
// CHECK-NEXT: "any-block"
KERNEL falling_ticket(int *Sums, int *Next) { scanAt(Sums, __nvvm_atom_add_gen_i(Next, -1)); }

// CHECK-NEXT: "either_way"
// CHECK-NEXT: "any-block"
KERNEL either_way(int *Sums, int First, int Step) { scanAt(Sums, First + Step * int(blockIdx.x)); }

// The index goes to and fro, and never reaches its bound.
// CHECK-NEXT: "flips"
// CHECK-NEXT: "any-block"
KERNEL flips(volatile int *Flag, int *Words, int Bound) {
  int Sum = 0;
  LOOP(int I = 0; I < Bound && !*Flag; I = 3 - I)
    Sum += Words[I];
  Words[0] = Sum;
}
