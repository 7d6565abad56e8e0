// A loop with two entries keeps the one that we give it, through a device's
// optimiser.
// RUN: %clang_cuda -O0 -S %s -o %t.ptx
// RUN: %{each-device} ptx-run %t.ptx --block=64 'u32[64]' u32:3 | FileCheck %s
// RUN: ptx2spv %t.ptx --emit=llvm | opt -passes='default<O3>,function(print<cycles>)' -disable-output 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CYCLES

// CYCLES: entries(
// CYCLES-NOT: entries({{[^)]* }}

// 3 becomes 11, 36 and 112; or 5, 18 and 58.
// CHECK: arg0:{{( 112 58){32}$}}
extern "C" __global__ void k(unsigned *Out, unsigned Turns) {
  unsigned &Own = Out[threadIdx.x];
  Own = 3;
  __syncthreads();
  unsigned Turn = 0;
  if (threadIdx.x & 1)
    goto Inside;
  for (; Turn != Turns; ++Turn) {
    Own *= 3;
  Inside:
    Own += Turn + 2;
  }
}
