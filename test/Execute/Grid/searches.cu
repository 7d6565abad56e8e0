// Loops that go on until a flag is raised, which only the last block does.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = %{each-device} ptx-run %t.ptx --grid=8 --block=64 'u32[1]' 'u32[1]' 'u32[65536]' u32:65536
// RUN: %{run} --kernel=endless | FileCheck %s
// RUN: %{run} --kernel=endless_with_table | FileCheck %s
// RUN: %{run} --kernel=endless_with_atomics | FileCheck %s
// RUN: %{run} --kernel=endless_with_barrier | FileCheck %s
// RUN: %{run} --kernel=as_good_as_endless | FileCheck %s
// RUN: %{run} --kernel=bounded | FileCheck %s
// RUN: %{run} --kernel=bounded --cooperative | FileCheck %s
// RUN: %{run} --kernel=bounded_in_memory | FileCheck %s
// RUN: %{run} --kernel=time_out | FileCheck %s
// RUN: %{run} --kernel=time_out_and_pass_on | FileCheck %s
// RUN: %{run} --kernel=relays | FileCheck %s
// CHECK: arg1: 26100{{$}}

// RUN: ptx2spv %t.ptx -o %t.spv --reflect=- | grep -E '^      "(name|waits_for|threads)"' \
// RUN:   | FileCheck %s --check-prefix=KEYS

#define KERNEL(Name)                                                           \
  extern "C" __global__ void Name(volatile int *Found, unsigned *Answer,       \
                                  const unsigned *Zeros, unsigned Count)
#define LOOP _Pragma("nounroll") for
#define FIRST (blockIdx.x * blockDim.x + threadIdx.x)
#define STRIDE (gridDim.x * blockDim.x)

constexpr unsigned Winner = 50 * 512 + 500;

static constexpr unsigned hash(unsigned X) {
  X *= 2654435761U;
  return X ^ X >> 15;
}

// KEYS:      "endless"
// KEYS-NEXT: "any-block"
KERNEL(endless) {
  LOOP(unsigned X = FIRST; !*Found; X += STRIDE)
    if (hash(X) == hash(Winner))
      *Answer = X, *Found = 1;
}

// KEYS:      "endless_with_table"
// KEYS-NEXT: "any-block"
KERNEL(endless_with_table) {
  LOOP(unsigned X = FIRST; !*Found; X += STRIDE)
    if (hash(X) + Zeros[X % 999] == hash(Winner))
      *Answer = X, *Found = 1;
}

// The flag is no lock, though it is taken as one is, and may be cleared.
// KEYS:      "endless_with_atomics"
// KEYS-NEXT: "any-block"
KERNEL(endless_with_atomics) {
  if (Count == 0)
    *Found = 0;
  LOOP(unsigned X = FIRST; !__nvvm_atom_add_gen_i((int *)Found, 0); X += STRIDE)
    if (hash(X) == hash(Winner) && !__nvvm_atom_cas_gen_i((int *)Found, 0, 1))
      *Answer = X;
}

// KEYS:      "endless_with_barrier"
// KEYS-NEXT: "any-block"
KERNEL(endless_with_barrier) {
  LOOP(unsigned X = FIRST; !__nvvm_bar0_or(*Found); X += STRIDE)
    if (hash(X) == hash(Winner))
      *Answer = X, *Found = 1;
}

// KEYS:      "as_good_as_endless"
// KEYS-NEXT: "any-block"
KERNEL(as_good_as_endless) {
  LOOP(long X = FIRST; X < long(Count) << 40 && !*Found; X += STRIDE)
    if (hash(X) == hash(Winner))
      *Answer = X, *Found = 1;
}

// These two need not even let their block's other threads run.
// KEYS:      "bounded"
// KEYS-NEXT: "started-blocks"
// KEYS-NEXT: "threads": "{{none|masked}}"
KERNEL(bounded) {
  LOOP(unsigned X = FIRST; X < Count && !*Found; X += STRIDE)
    if (hash(X) == hash(Winner))
      *Answer = X, __nvvm_atom_xchg_gen_i((int *)Found, 1);
}

// KEYS:      "bounded_in_memory"
// KEYS-NEXT: "started-blocks"
// KEYS-NEXT: "threads": "{{none|masked}}"
KERNEL(bounded_in_memory) {
  LOOP(long X = FIRST; X < Count && !*Found; X += STRIDE)
    if (Zeros[X] + X == Winner) {
      *Answer = X, *Found = 1;
      return;
    }
}

// These two have a bound, but would give another answer if they ran alone.
// KEYS:      "time_out"
// KEYS-NEXT: "any-block"
KERNEL(time_out) {
  if (FIRST == 500)
    *Found = 1;
  if (FIRST != 0)
    return;
  LOOP(unsigned Turn = 0; !*Found; ++Turn)
    if (Turn == Count) {
      *Found = 2;
      return;
    }
  *Answer = Winner;
}

// KEYS:      "time_out_and_pass_on"
// KEYS-NEXT: "any-block"
KERNEL(time_out_and_pass_on) {
  if (FIRST == 500)
    *Found = 1;
  if (FIRST == 0)
    LOOP(unsigned Turn = 0; Turn < Count; ++Turn)
      if (*Found == 1) {
        *Answer = Winner, *Found = 2;
        return;
      }
}

// It raises its own flag, but for what another block has written.
// KEYS:      "relays"
// KEYS-NEXT: "any-block"
KERNEL(relays) {
  volatile unsigned *Ready = const_cast<unsigned *>(Zeros);
  if (FIRST == STRIDE - 1)
    *Ready = 1;
  if (FIRST != 0)
    return;
  LOOP(unsigned Turn = 0; Turn < Count && !*Found; ++Turn)
    if (*Ready)
      *Found = 1;
  *Answer = *Found * Winner;
}
