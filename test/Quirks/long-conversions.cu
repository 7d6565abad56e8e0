// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} ptx-run %t.ptx --abi=plain u32:7 | FileCheck %s
// CHECK: [{{(0{100}){11}7}}]

extern "C" __device__ int printf(const char *, ...);

extern "C" __global__ void print(unsigned N) { printf("[%01101u]\n", N); }
