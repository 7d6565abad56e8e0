// Full debug information, inlined from another file, leaves valid line information.
// RUN: %clang_cuda -g -O1 -S -emit-llvm %s -o %t.ll
// RUN: ptx2spv -g --validate --emit=spirv-text %t.ll | FileCheck %s
// RUN: %opt -passes='ptx2spv-lower<line-info>' -verify-each %t.ll \
// RUN:   | llvm-spirv -o - | spirv-val
// RUN: %{each-device} --skip-rusticl=line-info ptx-run -g %t.ll --block=4 'u32[4]' \
// RUN:   | FileCheck %s --check-prefix=RESULT
// RESULT: arg0: 0 0 3 7{{$}}
// CHECK-DAG: [[HEADER:%[0-9]+]] = OpString "{{.*}}header.h"
// CHECK-DAG: [[FILE:%[0-9]+]] = OpString "{{.*}}line-info.cu"
// CHECK: OpLine [[HEADER]]

__device__ unsigned flip(unsigned);

extern "C" __global__ void factorial(unsigned *Out) {
  unsigned Product = 1;
  for (unsigned I = 1; I <= threadIdx.x; ++I)
    Product *= I;
  // CHECK: OpLine [[FILE]] [[@LINE+1]]
  Out[threadIdx.x] = flip(Product);
}

#line 1 "header.h"
__device__ unsigned flip(unsigned X) { return X ^ 1; }
