// Checks change neither which loops poll, nor what those are found to wait for.
//
// RUN: ptx-cc -ptx -lineinfo %s -o %t.ptx
// RUN: ptx-run %{device} %t.ptx --check=races --kernel=searches --block=32 'u32[1]' 'u32[8192]' --hex | FileCheck %s
// RUN: not ptx-run %{device} %t.ptx --check=races --kernel=stuck --block=64 2>&1 | FileCheck %s --check-prefix=STUCK
// RUN: %{each-device-fails} ptx-run %t.ptx --check --kernel=abandoned --block=64 'u32[1]' | FileCheck %s --check-prefix=ABANDONED

// The other lanes wait for the end of a long search, and so all add 5,000.
// CHECK: arg0: 0x00027100{{$}}
extern "C" __global__ void searches(unsigned *Sum, volatile unsigned *Table) {
  __shared__ volatile unsigned Found;
  for (unsigned I = threadIdx.x; I < 5000; I += 32)
    Table[I] = 1;
  Found = 0;
  __syncthreads();
  if (threadIdx.x == 5) {
    unsigned I = 0;
    while (Table[I])
      ++I;
    Found = I;
  }
  atomicAdd(Sum, Found);
}

// STUCK: error: deadlock
extern "C" __global__ void stuck() {
  __shared__ volatile unsigned Flag;
  Flag = 0;
  __syncthreads();
  while (!Flag)
    ;
}

extern "C" __global__ void abandoned(volatile unsigned *Flag) {
  // ABANDONED: waits.cu:[[@LINE+2]]: error: 4-byte store just past the end
  if (threadIdx.x == 63)
    Flag[1] = 1;
  while (!Flag[0])
    ;
}
