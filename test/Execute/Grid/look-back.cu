// Scans whose earlier tiles belong to blocks that may not have started.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = %{each-device} ptx-run %t.ptx --block=64 'u32[300]' 'u32[2]'
// RUN: %{run} --kernel=by_rows --grid=300 | FileCheck %s
// RUN: %{run} --kernel=by_rows --grid=4,75 | FileCheck %s
// RUN: %{run} --kernel=by_rows --grid=10,6,5 | FileCheck %s
// RUN: %{run} --kernel=by_columns --grid=5,60 | FileCheck %s
// RUN: %{run} --kernel=from_the_end --grid=300 | FileCheck %s
// RUN: %{run} --kernel=strided --grid=7 | FileCheck %s
// RUN: %{run} --kernel=strided_in_shared --grid=7 | FileCheck %s
// RUN: %{run} --kernel=strided_in_a_call --grid=7 | FileCheck %s
// RUN: %{run} --kernel=id_then_tickets --grid=7 | FileCheck %s
// RUN: %{run} --kernel=tickets --grid=7,3 | FileCheck %s
// CHECK: arg1: 45150 {{[0-9]+$}}

// RUN: ptx2spv %t.ptx -o %t.spv --reflect=- | grep -E '^      "(name|waits_for|looks_back)"' \
// RUN:   | FileCheck %s --check-prefix=KEYS

#define KERNEL(Name)                                                           \
  extern "C" __global__ void Name(volatile int *Sums, int *Total)
#define LOOP _Pragma("nounroll") for

constexpr int Tiles = 300;

// Each tile holds a 1. An even tile gives only that, and an odd one its sum.
static __device__ __attribute__((always_inline)) void
scan(volatile int *Sums, int *Total, int Tile) {
  if (threadIdx.x != 0)
    return;
  int Sum = 1, Seen;
  LOOP(int Before = Tile - 1; Before >= 0; --Before) {
    while (!(Seen = Sums[Before]))
      ;
    Sum += Seen;
    if (Before % 2)
      break;
  }
  Sums[Tile] = Tile % 2 ? Sum : 1;
  __nvvm_atom_add_gen_i(Total, Sum);
}

// KEYS:      "by_rows"
// KEYS-NEXT: "started-blocks"
// KEYS-NEXT: "looks_back": true
KERNEL(by_rows) {
  scan(Sums, Total,
       (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x);
}

// CUB numbers tiles so, and launches one row.
// KEYS-NEXT: "by_columns"
// KEYS-NEXT: "started-blocks"
// KEYS-NEXT: "looks_back": true
KERNEL(by_columns) { scan(Sums, Total, blockIdx.x * gridDim.y + blockIdx.y); }

// KEYS-NEXT: "from_the_end"
// KEYS-NEXT: "any-block"
KERNEL(from_the_end) { scan(Sums, Total, Tiles - 1 - blockIdx.x); }

// KEYS-NEXT: "strided"
// KEYS-NEXT: "any-block"
KERNEL(strided) {
  LOOP(int Tile = blockIdx.x; Tile < Tiles; Tile += 7) scan(Sums, Total, Tile);
}

// KEYS-NEXT: "strided_in_shared"
// KEYS-NEXT: "any-block"
KERNEL(strided_in_shared) {
  __shared__ int Own;
  LOOP(int Tile = blockIdx.x; Tile < Tiles; Tile += gridDim.x) {
    if (threadIdx.x == 1)
      Own = Tile;
    __syncthreads();
    scan(Sums, Total, Own);
    __syncthreads();
  }
}

static __device__ __attribute__((noinline)) void
scanInCall(volatile int *Sums, int *Total, int Tile) {
  scan(Sums, Total, Tile);
}

// KEYS-NEXT: "strided_in_a_call"
// KEYS-NEXT: "any-block"
KERNEL(strided_in_a_call) {
  LOOP(int Tile = blockIdx.x; Tile < Tiles; Tile += gridDim.x)
  scanInCall(Sums, Total, Tile);
}

// KEYS-NEXT: "id_then_tickets"
// KEYS-NEXT: "any-block"
KERNEL(id_then_tickets) {
  if (threadIdx.x == 0)
    LOOP(int Tile = blockIdx.x; Tile < Tiles;
         Tile = 7 + __nvvm_atom_add_gen_i(Total + 1, 1))
  scan(Sums, Total, Tile);
}

// Whoever has drawn a ticket has started, whatever the grid's shape.
// KEYS-NEXT: "tickets"
// KEYS-NEXT: "started-blocks"
// KEYS-NOT:  looks_back
KERNEL(tickets) {
  __shared__ int Own;
  while (true) {
    if (threadIdx.x == 1)
      Own = __nvvm_atom_add_gen_i(Total + 1, 1);
    __syncthreads();
    if (Own >= Tiles)
      return;
    scan(Sums, Total, Own);
    __syncthreads();
  }
}
