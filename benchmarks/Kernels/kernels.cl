// The twins of kernels.cu, in OpenCL C. A macro picks one, so that each is
// compiled alone.

#define KERNEL(Name, In, Out)                                                  \
  kernel void Name(global const In *restrict Input,                            \
                   global Out *restrict Output, int N)

#ifdef ONLY_saxpy
// A test of each index makes Intel's runtime mask the accesses, which is slow
// on some processors. So a group that is full has none.
KERNEL(saxpy, float, float) {
  size_t First = get_group_id(0) * get_local_size(0), I = get_global_id(0);
  if (First + get_local_size(0) <= N)
    Output[I] = 2.5f * Input[I] + Output[I];
  else if (I == First)
    for (; I < N; ++I)
      Output[I] = 2.5f * Input[I] + Output[I];
}
#endif

#ifdef ONLY_stencil
KERNEL(stencil, float, float) {
  int X = get_global_id(0), Y = get_global_id(1);
  if (X < 1 || Y < 1 || X >= N - 1 || Y >= N - 1)
    return;
  int I = Y * N + X;
  Output[I] = 0.5f * Input[I] + 0.125f * (Input[I - 1] + Input[I + 1] +
                                          Input[I - N] + Input[I + N]);
}
#endif

#ifdef ONLY_tensor
#define ONLY_matmul
#define matmul tensor
#endif

#ifdef ONLY_matmul
KERNEL(matmul, float, float) {
  local float A[16][16], B[16][16];
  int TX = get_local_id(0), TY = get_local_id(1);
  int X = get_global_id(0), Y = get_global_id(1);
  float Sum = 0;
  for (int Tile = 0; Tile < N; Tile += 16) {
    A[TY][TX] = Input[Y * N + Tile + TX];
    B[TY][TX] = Input[(N + Tile + TY) * N + X];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int K = 0; K < 16; ++K)
      Sum += A[TY][K] * B[K][TX];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  Output[Y * N + X] = Sum;
}
#endif

#ifdef ONLY_reduction
KERNEL(reduction, float, float) {
  local float Partial[256];
  int T = get_local_id(0), I = get_global_id(0);
  Partial[T] = I < N ? Input[I] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int Half = get_local_size(0) / 2; Half > 0; Half /= 2) {
    if (T < Half)
      Partial[T] += Partial[T + Half];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (T == 0)
    Output[get_group_id(0)] = Partial[0];
}
#endif

#ifdef ONLY_histogram
KERNEL(histogram, uint, int) {
  local int Bins[256];
  int T = get_local_id(0);
  Bins[T] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int Stride = get_global_size(0);
  for (int I = get_global_id(0); I < N; I += Stride)
    atomic_add(&Bins[Input[I] & 255], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&Output[T], Bins[T]);
}
#endif

#ifdef ONLY_nbody
// In scalars, since a kernel that uses vectors is not vectorised across threads.
KERNEL(nbody, float, float) {
  size_t Self = 4 * get_global_id(0);
  float SX = Input[Self], SY = Input[Self + 1], SZ = Input[Self + 2];
  float X = 0, Y = 0, Z = 0;
  for (int J = 0; J < 4 * N; J += 4) {
    float DX = Input[J] - SX, DY = Input[J + 1] - SY, DZ = Input[J + 2] - SZ;
    float Inverse = rsqrt(DX * DX + DY * DY + DZ * DZ + 0.01f);
    float Pull = Input[J + 3] * Inverse * Inverse * Inverse;
    X += DX * Pull;
    Y += DY * Pull;
    Z += DZ * Pull;
  }
  Output[Self] = X;
  Output[Self + 1] = Y;
  Output[Self + 2] = Z;
}
#endif

#ifdef ONLY_sha256
#define CONSTANT constant
#define GLOBAL global
#define ROTATE(X, Count) ((X) >> (Count) | (X) << (32 - (Count)))
#include "sha256.inc"

KERNEL(sha256, uint, uint) {
  int I = get_global_id(0);
  SHA256_BLOCK(Input + 16 * I, Output + 8 * I);
}
#endif

#ifdef ONLY_softmax
/// A sub-group for each row of N.
__attribute__((intel_reqd_sub_group_size(32))) KERNEL(softmax, float, float) {
  int Row = get_global_id(0) / 32 * N, Lane = get_sub_group_local_id();
  float Max = -1e30f, Sum = 0;
  for (int I = Lane; I < N; I += 32)
    Max = fmax(Max, Input[Row + I]);
  for (int Lanes = 16; Lanes > 0; Lanes /= 2)
    Max = fmax(Max, sub_group_shuffle_xor(Max, Lanes));
  for (int I = Lane; I < N; I += 32)
    Sum += exp(Input[Row + I] - Max);
  for (int Lanes = 16; Lanes > 0; Lanes /= 2)
    Sum += sub_group_shuffle_xor(Sum, Lanes);
  float Scale = 1 / Sum;
  for (int I = Lane; I < N; I += 32)
    Output[Row + I] = exp(Input[Row + I] - Max) * Scale;
}
#endif
