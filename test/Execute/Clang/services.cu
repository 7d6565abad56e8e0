// printf and the heap, with the types that Clang gives them.
// RUN: %{every-way} %clang_cuda %s -- %{device} s32:3 | FileCheck %s
// CHECK: half of 3 is 1.5

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(unsigned long);
__device__ void free(void *);
}

extern "C" __global__ void services(int Count) {
  auto *Cell = static_cast<volatile double *>(malloc(sizeof(double)));
  *Cell = Count / 2.0;
  printf("%s of %d is %.1f\n", "half", Count, *Cell);
  free(const_cast<double *>(Cell));
}
