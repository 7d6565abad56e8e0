// Kernels for tensor cores.

static __device__ unsigned sharedAddress(const void *Pointer) {
  return unsigned(
      (unsigned long)(const __attribute__((address_space(3))) void *)Pointer);
}

/// Copies a tile of floats, as pairs of halves.
template <bool Swizzled = false, int Rows, int Pairs>
static __device__ void stage(unsigned (&To)[Rows][Pairs], const float *From,
                             int Stride) {
#pragma unroll
  for (int Step = 0; Step < Rows * Pairs; Step += 256) {
    int Row = (Step + threadIdx.x) / Pairs, Pair = threadIdx.x % Pairs;
    const float *Two = From + Row * Stride + 2 * Pair;
    if (Swizzled)
      Pair ^= Row * Pairs / 32 * 4 % Pairs;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;"
        : "=r"(To[Row][Pair])
        : "f"(Two[1]), "f"(Two[0]));
  }
}

#ifdef GPU
#include "later.inc"
#else
#define LOAD_MATRICES(WORDS, TO, FROM)                                         \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" WORDS ".shared.b16 "            \
               "{%0, %1, %2, %3}, [%4];"                                       \
               : "=r"(TO[0]), "=r"(TO[1]), "=r"(TO[2]), "=r"(TO[3])            \
               : "r"(sharedAddress(FROM))                                      \
               : "memory")

/// The product of `matmul`, in tiles of 128 by 64. A warp has 32 by 32 of that.
__launch_bounds__(256) KERNEL(tensor, float, float) {
  __shared__ __align__(16) unsigned A[128][16], B[32][32];
  int Lane = threadIdx.x % 32, Top = threadIdx.x / 64 * 32,
      Left = threadIdx.x / 32 % 2 * 32;
  float Sums[2][4][4] = {};
  for (int Tile = 0; Tile < N; Tile += 32) {
    stage(A, Input + blockIdx.y * 128 * N + Tile, N);
    stage(B, Input + (N + Tile) * N + blockIdx.x * 64, N);
    __syncthreads();
    unsigned X[2][2][4], Y[4][4];
#pragma unroll
    for (int I = 0; I < 4; ++I) {
      LOAD_MATRICES("", X[I / 2][I % 2],
                    &A[Top + I % 2 * 16 + Lane % 16][I / 2 * 8 + Lane / 16 * 4]);
      LOAD_MATRICES(".trans", Y[I], &B[Lane][Left / 2 + I * 4]);
    }
#pragma unroll
    for (int I = 0; I < 16; ++I) {
      float *D = Sums[I / 4 % 2][I % 4];
      unsigned *Rows = X[I / 8][I / 4 % 2], *Columns = Y[I % 4] + I / 8 * 2;
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                   "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                   "{%0, %1, %2, %3};"
                   : "+f"(D[0]), "+f"(D[1]), "+f"(D[2]), "+f"(D[3])
                   : "r"(Rows[0]), "r"(Rows[1]), "r"(Rows[2]), "r"(Rows[3]),
                     "r"(Columns[0]), "r"(Columns[1]));
    }
    __syncthreads();
  }
  Output += (blockIdx.y * 128 + Top + Lane / 4) * N + blockIdx.x * 64 + Left +
            Lane % 4 * 2;
#pragma unroll
  for (int I = 0; I < 32; ++I)
    Output[(I / 16 * 16 + I / 2 % 2 * 8) * N + I / 4 % 4 * 8 + I % 2] =
        Sums[I / 16][I / 4 % 4][I % 4];
}

/// One warp's products, with no loop left.
template <int Products>
static __device__ void unrolled(const int *Input, float *Output) {
  float Sums[8][8] = {};
  int A[8], B[4][8];
#pragma unroll
  for (int I = 0; I < Products; ++I) {
    if (I % 4 == 0)
      __hmma_m16n16k16_ld_a(A, Input + 128 * I, 16, /*row major*/ 0);
    if (I % 8 < 4)
      __hmma_m16n16k16_ld_b(B[I % 4], Input + 128 * (Products + I), 16, 1);
    __hmma_m16n16k16_mma_f32f32(Sums[I % 8], A, B[I % 4], Sums[I % 8],
                                /*row and column major*/ 1, /*satfinite*/ 0);
  }
#pragma unroll
  for (int I = 0; I < 8; ++I)
    __hmma_m16n16k16_st_c_f32(Output + 256 * I, Sums[I], 16, 0);
}

KERNEL(unrolled_128, int, float) { unrolled<128>(Input, Output); }
KERNEL(unrolled_512, int, float) { unrolled<512>(Input, Output); }
#endif
