// RUN: %clang_cuda -O1 -S %s -o - | FileCheck %s -DSM=80
// RUN: %{clang_cuda sm_90} -O1 -S %s -o - | FileCheck %s -DSM=90

// CHECK: .version 8.5
// CHECK: .target sm_[[SM]]
// CHECK: .const .align 16 .b8 Table[16]
// CHECK: .entry lookup
// CHECK: .maxntid 64
// CHECK: %tid.x

__constant__ __align__(16) int Table[4];

static __device__ __forceinline__ int at(unsigned I) { return Table[I]; }

extern "C" __global__ void __launch_bounds__(64) lookup(int *Out) {
  *Out = at(threadIdx.x);
}
