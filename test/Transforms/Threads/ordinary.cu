// Ordinary kernels get their own barriers, and nothing else.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: ptx2spv %t.ptx --emit=llvm -o - | FileCheck %s --implicit-check-not=ControlBarrier \
// RUN:   --implicit-check-not=alloca --implicit-check-not=NumWorkgroups

// CHECK: [2048 x i8]
// CHECK: [1024 x i8]

// CHECK-LABEL: define {{.*}} @product
// CHECK-COUNT-2: call {{.*}}ControlBarrier
extern "C" __global__ void product(const float *A, const float *B, float *C,
                                   int N) {
  __shared__ float TileA[16][16], TileB[16][16];
  int X = threadIdx.x, Y = threadIdx.y;
  int Row = blockIdx.y * 16 + Y, Column = blockIdx.x * 16 + X;
  float Sum = 0;
  for (int K = 0; K < N; K += 16) {
    TileA[Y][X] = A[Row * N + K + X];
    TileB[Y][X] = B[(K + Y) * N + Column];
    __syncthreads();
#pragma unroll
    for (int I = 0; I != 16; ++I)
      Sum += TileA[Y][I] * TileB[I][X];
    __syncthreads();
  }
  C[Row * N + Column] = Sum;
}

// CHECK-LABEL: define {{.*}} @tree
// CHECK-COUNT-2: call {{.*}}ControlBarrier
extern "C" __global__ void tree(const int *In, int *Out, unsigned N) {
  __shared__ int Sums[256];
  unsigned T = threadIdx.x, I = blockIdx.x * blockDim.x + T;
  Sums[T] = I < N ? In[I] : 0;
  __syncthreads();
  for (unsigned Stride = blockDim.x / 2; Stride; Stride /= 2) {
    if (T < Stride)
      Sums[T] += Sums[T + Stride];
    __syncthreads();
  }
  if (T == 0)
    Out[blockIdx.x] = Sums[0];
}

// CHECK: declare {{.*}}ControlBarrier
