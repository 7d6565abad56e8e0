// A bad access is not made, wherever it would land, and all others are.
//
// RUN: ptx-cc -ptx -lineinfo %s -o %t.ptx
// DEFINE: %{run} = %{each-device-fails} ptx-run %t.ptx --check --block=64 'u32[100]' 'u32[4]'
// RUN: %{run} --grid=2 --kernel=plain | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %{run} --grid=2 --kernel=meets | FileCheck %s --check-prefixes=CHECK,MEETS
// RUN: %{run} --kernel=waits | FileCheck %s --check-prefix=WAITS
// CHECK: arg0:{{( 1){100}$}}
// CHECK: arg1: 0 0 0 0{{$}}

__device__ static unsigned element() { return blockIdx.x * 64 + threadIdx.x; }

extern "C" __global__ void plain(unsigned *Out, unsigned *) {
  // PLAIN: not-made.cu:[[@LINE+2]]: error: 4-byte store just past the end of a 400-byte allocation
  // PLAIN-NEXT: block (1,0,0), thread (36,0,0); 27 more threads did the same
  Out[element()] = 1;
}

// Its threads go on after a mistake. Neighbouring loads share one check, and
// the report is still of the one that is wrong.
extern "C" __global__ void meets(unsigned *Out, unsigned *Zeros) {
  __shared__ unsigned Tile[65];
  Tile[threadIdx.x] = 1;
  __syncthreads();
  const unsigned *Pair = Zeros + (element() == 127 ? 3 : 0);
  unsigned Sum = Pair[0];
  // MEETS: not-made.cu:[[@LINE+5]]: error: 4-byte store just past the end
  // MEETS-NEXT: thread (36,0,0); 26 more threads did the same
  // MEETS: not-made.cu:[[@LINE+2]]: error: 4-byte load just past the end of a 16-byte allocation
  // MEETS-NEXT: block (1,0,0), thread (63,0,0){{$}}
  Sum += Pair[1];
  Out[element()] = Sum + Tile[63 - threadIdx.x];
}

// The others would wait for ever for the thread that has stopped.
extern "C" __global__ void waits(unsigned *, unsigned *Small) {
  __shared__ unsigned Done;
  if (threadIdx.x == 0)
    Done = 0;
  __syncthreads();
  for (unsigned Turn = 0; !Done; ++Turn) {
    __syncthreads();
    // WAITS: not-made.cu:[[@LINE+2]]: error: 4-byte load just past the end of a 16-byte allocation
    if (threadIdx.x == 0)
      Done = Small[Turn] + (Turn == 9);
    __syncthreads();
  }
}
