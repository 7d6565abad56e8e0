// The C and C++ libraries in device code, and what the language needs of them.

// RUN: ptx-cc -Wall -Wextra -Werror -std=c++11 %s -o %t
// RUN: %{each-exec-fails} %t | FileCheck %s

#include <algorithm>
#include <array>
#include <cassert>
#include <complex>
#include <cstdio>
#include <device_launch_parameters.h>

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  __device__ Square(int Side) : Side(Side) {}
  __device__ int area() const override { return Side * Side; }
  int Side;
};

template <class Fn> __global__ void apply(Fn Function) { Function(); }

__global__ void __launch_bounds__(32) use(int Three, Shape **Keep) {
  *Keep = new Square(Three);
  __syncthreads();
  // CHECK-DAG: area 9
  printf("area %d\n", (*Keep)->area());
  delete *Keep;

  char *Text = static_cast<char *>(std::malloc(8));
  memset(Text, 0, 8);
  std::memcpy(Text, "abcdef", Three);
  // CHECK-DAG: abc 1.50 3
  std::printf("%s %.2f %lld\n", Text, Three / 2.f, std::max(2ll, 0ll + Three));
  std::free(Text);

  std::complex<float> Z(Three, 4);
  Z = Z * Z / std::complex<float>(0, 1);
  // CHECK-DAG: complex 24 7
  printf("complex %g %g\n", Z.real(), Z.imag());

  const std::array<int, 2> Pair = {{Three, 4}};
  // CHECK-DAG: checked 4 3
  printf("checked %d %g\n", Pair[Three - 2],
         std::polar(float(Three), 0.f).real());

  long long Start = clock64();
  __nanosleep(1);
  __threadfence();
  // CHECK-DAG: time 1
  printf("time %d\n", clock64() >= Start);
}

int main() {
  Shape **Keep;
  cudaMalloc(&Keep, sizeof *Keep);
  use<<<1, 1>>>(3, Keep);
  cudaDeviceSynchronize();

  // CHECK-DAG: host 0.5 2 -1
  printf("host %g %d %ld\n", rsqrtf(4), max(1, 2), min(-1l, 1l));

  // CHECK-DAG: library.cu:[[#@LINE+2]]: {{.*}} Assertion `Limit > 5` failed.
  int Limit = 4;
  apply<<<1, 1>>>([=] __device__() { assert(Limit > 5); });
  // CHECK-DAG: cudaErrorAssert
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  return 1;
}
