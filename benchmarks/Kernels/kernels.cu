// The benchmark's kernels in CUDA; kernels.cl has their twins. Each takes an
// input, an output and a size.

#define KERNEL(Name, In, Out)                                                  \
  extern "C" __global__ void Name(const In *__restrict__ Input,                \
                                  Out *__restrict__ Output, int N)

typedef float Float4 __attribute__((ext_vector_type(4)));

static __device__ int globalX() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
static __device__ int globalY() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}

KERNEL(saxpy, float, float) {
  int I = globalX();
  if (I < N)
    Output[I] = 2.5f * Input[I] + Output[I];
}

KERNEL(stencil, float, float) {
  int X = globalX(), Y = globalY();
  if (X < 1 || Y < 1 || X >= N - 1 || Y >= N - 1)
    return;
  int I = Y * N + X;
  Output[I] = 0.5f * Input[I] + 0.125f * (Input[I - 1] + Input[I + 1] +
                                          Input[I - N] + Input[I + N]);
}

KERNEL(matmul, float, float) {
  __shared__ float A[16][16], B[16][16];
  int TX = threadIdx.x, TY = threadIdx.y, X = globalX(), Y = globalY();
  float Sum = 0;
  for (int Tile = 0; Tile < N; Tile += 16) {
    A[TY][TX] = Input[Y * N + Tile + TX];
    B[TY][TX] = Input[(N + Tile + TY) * N + X];
    __syncthreads();
    for (int K = 0; K < 16; ++K)
      Sum += A[TY][K] * B[K][TX];
    __syncthreads();
  }
  Output[Y * N + X] = Sum;
}

KERNEL(reduction, float, float) {
  __shared__ float Partial[256];
  int T = threadIdx.x, I = globalX();
  Partial[T] = I < N ? Input[I] : 0;
  __syncthreads();
  for (int Half = blockDim.x / 2; Half > 0; Half /= 2) {
    if (T < Half)
      Partial[T] += Partial[T + Half];
    __syncthreads();
  }
  if (T == 0)
    Output[blockIdx.x] = Partial[0];
}

KERNEL(histogram, unsigned, int) {
  __shared__ int Bins[256];
  Bins[threadIdx.x] = 0;
  __syncthreads();
  for (int I = globalX(); I < N; I += gridDim.x * blockDim.x)
    __nvvm_atom_add_gen_i(&Bins[Input[I] & 255], 1);
  __syncthreads();
  __nvvm_atom_add_gen_i(&Output[threadIdx.x], Bins[threadIdx.x]);
}

KERNEL(nbody, Float4, Float4) {
  Float4 Self = Input[globalX()];
  float X = 0, Y = 0, Z = 0;
  for (int J = 0; J < N; ++J) {
    Float4 Other = Input[J];
    float DX = Other.x - Self.x, DY = Other.y - Self.y, DZ = Other.z - Self.z;
    float Inverse = __nvvm_rsqrt_approx_f(DX * DX + DY * DY + DZ * DZ + 0.01f);
    float Pull = Other.w * Inverse * Inverse * Inverse;
    X += DX * Pull;
    Y += DY * Pull;
    Z += DZ * Pull;
  }
  Output[globalX()] = Float4{X, Y, Z, 0};
}

#define CONSTANT __constant__
#define GLOBAL
#define ROTATE(X, Count) __builtin_rotateright32(X, Count)
#include "sha256.inc"

KERNEL(sha256, unsigned, unsigned) {
  int I = globalX();
  SHA256_BLOCK(Input + 16 * I, Output + 8 * I);
}

static __device__ float across(float X, int Lanes) {
  return __nvvm_shfl_sync_bfly_f32(~0U, X, Lanes, 31);
}
static __device__ float fastExp(float X) {
  return __nvvm_ex2_approx_f(X * 1.44269504f);
}

/// A warp for each row of N.
KERNEL(softmax, float, float) {
  int Row = globalX() / 32 * N, Lane = threadIdx.x % 32;
  float Max = -1e30f, Sum = 0;
  for (int I = Lane; I < N; I += 32)
    Max = __builtin_fmaxf(Max, Input[Row + I]);
  for (int Lanes = 16; Lanes > 0; Lanes /= 2)
    Max = __builtin_fmaxf(Max, across(Max, Lanes));
  for (int I = Lane; I < N; I += 32)
    Sum += fastExp(Input[Row + I] - Max);
  for (int Lanes = 16; Lanes > 0; Lanes /= 2)
    Sum += across(Sum, Lanes);
  float Scale = 1 / Sum;
  for (int I = Lane; I < N; I += 32)
    Output[Row + I] = fastExp(Input[Row + I] - Max) * Scale;
}

#include "matrices.inc"
