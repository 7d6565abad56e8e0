// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} ptx-run %t.ptx --abi=plain u64:0xfff8000000000000 | FileCheck %s --strict-whitespace
// CHECK: [-nan] [  -NAN]

extern "C" __device__ int printf(const char *, ...);

extern "C" __global__ void print(unsigned long long Bits) {
  double NaN = __builtin_bit_cast(double, Bits);
  printf("[%f] [%6E]\n", NaN, NaN);
}
