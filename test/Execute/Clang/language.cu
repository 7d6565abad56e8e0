// What Clang makes of C++: structs by value, booleans, bit-fields, 128-bit
// numbers, vectors, tables with addresses, virtual calls, shared memory.
// DEFINE: %{launch} = --block=4 'u64[32]' u8:1 bytes:070000000000004003000000 \
// DEFINE:   bytes:05000000000000000100000000000000
// RUN: %{every-way} %clang_cuda %s -- %{device} %{launch} | FileCheck %s
// RUN: %{each-device} ptx-run %t/O0.spv %{launch} | FileCheck %s
// CHECK:      arg0: 20 21 22 23
// CHECK-SAME: 3 2 1 0
// CHECK-SAME: 6148914691236517207 4611686018427387905 3689348814741910324 3074457345618258603
// CHECK-SAME: 25 39 53 67
// CHECK-SAME: 122 111 116 116
// CHECK-SAME: 0 2 4 9
// CHECK-SAME: 5 16 26 36
// CHECK-SAME: 100 101 102 103{{$}}

struct Settings {
  int Count;
  float Scale;
  unsigned Low : 3, Middle : 21;
};

struct Shape {
  __device__ virtual int area(int Side) const { return 2 * Side; }
};
struct Square : Shape {
  __device__ int area(int Side) const override { return Side * Side; }
};

typedef int Eight __attribute__((vector_size(32)));
__device__ const char *Names[] = {"zero", "one", "two", "three"};
__constant__ short Steps[] = {5, 16, 26, 36};

__device__ __attribute__((noinline)) Settings scaled(Settings S, int Extra) {
  S.Count = S.Count * S.Scale + 2 * S.Low + Extra;
  return S;
}

template <typename T> __device__ T &element(T *Base, unsigned Index) {
  return Base[Index];
}

extern "C" __global__ void __launch_bounds__(64)
    language(unsigned long *Out, bool Flag, const Settings S,
             unsigned __int128 Big) {
  unsigned T = threadIdx.x;
  Out += T;
  Out[0] = Flag ? scaled(S, T).Count : 0;

  __shared__ unsigned Tile[4];
  element(Tile, T) = T;
  __syncthreads();
  Out[4] = element(Tile, 3 - T);

  Out[8] = Big / (T + 3);

  Eight V = {1, 2, 3, 4, 5, 6, 7, 8};
  V = V * int(T + 1) + 1;
  Out[12] = V[5] + V[7] + 9;

  Out[16] = Names[T][0];

  Shape Plain;
  Square Quadratic;
  Out[20] = (T < 2 ? &Plain : &Quadratic)->area(T);

  Out[24] = Steps[T];

  int Local[40] = {};
  for (int I = 0; I <= S.Count; ++I)
    Local[I * Flag] = 100 + I;
  Out[28] = Local[T] + Local[39 - T];
}
