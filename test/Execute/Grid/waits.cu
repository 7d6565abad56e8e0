// Blocks that wait for blocks which have not started.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.ll
//
// RUN: %{each-device} ptx-run %t.ptx --kernel=rotate --grid=5,4,3 --block=96 'u32[1]' 'u32[5760]' 'u32[1]' \
// RUN:   | FileCheck %s --check-prefix=ROTATE
// RUN: ptx-run %{device} %t.ll --kernel=rotate --grid=5,4,3 --block=96 'u32[1]' 'u32[5760]' 'u32[1]' \
// RUN:   | FileCheck %s --check-prefix=ROTATE
// RUN: %{each-device} ptx-run %t.ptx --kernel=backwards --grid=40 --block=64 'u32[40]' \
// RUN:   | FileCheck %s --check-prefix=BACKWARDS
// RUN: %{each-device-fails} ptx-run %t.ptx --kernel=each_other --grid=4 --block=64 'u32[4]' \
// RUN:   | FileCheck %s --check-prefix=DEADLOCK
// RUN: not ptx-run %{device} %t.ptx --kernel=nobody --block=64 2>&1 | FileCheck %s --check-prefix=BLOCK
// RUN: not ptx-run %{device} %t.ptx --kernel=abandoned --grid=4 --block=64 'u32[1]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ABANDONED
// RUN: ptx-run %{device} %t.ptx --kernel=gives_up --grid=2 --block=32 'u32[1]' 'u32[2]' \
// RUN:   | FileCheck %s --check-prefix=GIVES-UP
// RUN: ptx-run %{device} %t.ptx --kernel=take_turns --grid=24 --block=32 'u32[1]' | FileCheck %s --check-prefix=TURNS
// RUN: not ptx-run %{device} %t.ptx --kernel=backwards --grid=200000 'u32[200000]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TOO-FAR
// TOO-FAR: deadlock: only {{[0-9]+}} blocks run together
//
// A stored module says what it needs, and runs if it was translated for that.
// RUN: ptx2spv %t.ptx --kernel=backwards -o %t.spv --reflect=%t.json
// RUN: grep '"waits_for": "any-block"' %t.json
// RUN: not ptx-run %{device} %t.spv --cooperative --grid=40 'u32[40]' 2>&1 | FileCheck %s --check-prefix=STORED
// RUN: ptx2spv %t.ptx --kernel=backwards --abi=context --resident -o %t.spv --reflect=%t.json
// RUN: ptx-run %{device} %t.spv --grid=40 'u32[40]' | FileCheck %s --check-prefix=BACKWARDS
// STORED: must be translated with --abi=context --resident

static __device__ void syncGrid(unsigned *Arrivals, unsigned Goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __nvvm_membar_gl();
    __nvvm_atom_add_gen_i((int *)Arrivals, 1);
    while (*(volatile unsigned *)Arrivals < Goal)
      ;
    __nvvm_membar_gl();
  }
  __syncthreads();
}

// Each block takes its neighbour's numbers seven times. Shared memory and a
// local array must outlast the waits.
// ROTATE: arg0: 840{{$}}
// ROTATE: arg2: 5760{{$}}
extern "C" __global__ void rotate(unsigned *Arrivals, unsigned *Cells,
                                  int *Right) {
  __shared__ unsigned Kept[96];
  unsigned Blocks = gridDim.x * gridDim.y * gridDim.z, T = threadIdx.x;
  unsigned Block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  unsigned Seen[8] = {Block * 96 + T};
  Kept[95 - T] = Seen[0];
#pragma nounroll
  for (unsigned Turn = 0; Turn != 7; ++Turn) {
    Cells[Block * 96 + T] = Seen[Turn];
    syncGrid(Arrivals, (2 * Turn + 1) * Blocks);
    Seen[Turn + 1] = Cells[(Block + 1) % Blocks * 96 + T];
    syncGrid(Arrivals, (2 * Turn + 2) * Blocks);
  }
  if (Seen[T % 8] == (Block + T % 8) % Blocks * 96 + T &&
      Kept[T] == Block * 96 + 95 - T)
    __nvvm_atom_add_gen_i(Right, 1);
}

// BACKWARDS: arg0: 40 39 38 {{.*}} 3 2 1{{$}}
extern "C" __global__ void backwards(volatile unsigned *Chain) {
  unsigned Next = 0;
  if (blockIdx.x + 1 != gridDim.x)
    while (!(Next = Chain[blockIdx.x + 1]))
      ;
  Chain[blockIdx.x] = Next + 1;
}

// DEADLOCK: deadlock: every block that is left waits
extern "C" __global__ void each_other(volatile unsigned *Done) {
  if (blockIdx.x % 2)
    while (!Done[blockIdx.x ^ 2])
      ;
  Done[blockIdx.x] = 1;
}

// BLOCK: deadlock: the threads of a block wait
extern "C" __global__ void nobody() {
  __shared__ volatile unsigned Flag;
  Flag = 0;
  __syncthreads();
  while (!Flag)
    ;
}

// ABANDONED: the kernel trapped
extern "C" __global__ void abandoned(unsigned *Arrivals) {
  if (blockIdx.x == 3)
    __builtin_trap();
  syncGrid(Arrivals, 4);
}

// A turn in which a compare-exchange succeeds is not idle, though the thread goes
// on waiting. Threads go last to first, and then blocks do.
// TURNS: arg0: 24{{$}}
extern "C" __global__ void take_turns(int *OfGrid) {
  __shared__ int OfBlock;
  OfBlock = 0;
  __syncthreads();
  int Own = blockDim.x - 1 - threadIdx.x;
  while (__nvvm_atom_cas_gen_i(&OfBlock, Own, Own + 1) != blockDim.x)
    ;
  Own = gridDim.x - 1 - blockIdx.x;
  while (__nvvm_atom_cas_gen_i(OfGrid, Own, Own + 1) != gridDim.x)
    ;
}

// A wait that counts its turns is no deadlock.
// GIVES-UP: arg1: 1000 1000{{$}}
extern "C" __global__ void gives_up(volatile unsigned *Flag, unsigned *Turns) {
  unsigned Count = 0;
#pragma nounroll
  while (!*Flag && Count != 1000)
    ++Count;
  Turns[blockIdx.x] = Count;
}
