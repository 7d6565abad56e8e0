// A `%s` stays a literal although its address is put in the frame, beside a
// local whose address is passed on.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} ptx-run %t.ptx u32:20 | FileCheck %s
// RUN: %{each-device} ptx-run --abi=plain %t.ptx u32:20 | FileCheck %s
// CHECK: doubled 40
// RUN: ptx2spv %t.ptx -o %t.spv --reflect=%t.json
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// JSON: "emulated": []

extern "C" __device__ int printf(const char *, ...);

__device__ __attribute__((noinline)) void twice(unsigned *Value) {
  *Value *= 2;
}

extern "C" __global__ void k(unsigned Value) {
  twice(&Value);
  printf("%s %u\n", "doubled", Value);
}
