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

// The others would wait for ever for the end of a list that one thread reads.
// DEFINE: %{list} = %{each-device-fails} ptx-run %t.ptx --check --block=32 's32[4]'
// RUN: %{list} --kernel=shuffled | FileCheck %s --check-prefix=LIST
// RUN: %{list} --kernel=voted | FileCheck %s --check-prefix=LIST
// RUN: %{list} --kernel=called | FileCheck %s --check-prefix=LIST
// LIST: error: 4-byte load just past the end of a 16-byte allocation
extern "C" __global__ void shuffled(int *List) {
  while (__shfl_sync(~0U, threadIdx.x ? 0 : *List, 0) >= 0)
    ++List;
}

extern "C" __global__ void voted(int *List) {
  while (!__any_sync(~0U, threadIdx.x == 0 && *List < 0))
    ++List;
}

__device__ __noinline__ int tellAll(int *Item) {
  __shared__ int Told;
  __syncthreads();
  if (threadIdx.x == 0)
    Told = *Item;
  __syncthreads();
  return Told;
}

extern "C" __global__ void called(int *List) {
  while (tellAll(List) >= 0)
    ++List;
}
