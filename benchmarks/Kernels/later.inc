// The kernel `tensor` for later GPUs, with the same tiles.

template <int Rows, int Pairs> struct alignas(1024) Tile {
  unsigned Words[Rows][Pairs];

  /// Each row is one span of the swizzle.
  __device__ unsigned long descriptor(int Row, int Pair) const {
    constexpr unsigned long Stride = 8 * 4 * Pairs, Mode = Pairs == 32 ? 2 : 4;
    return (sharedAddress(&Words[Row][Pair]) & 0x3ffff) >> 4 | 1 << 16 |
           Stride >> 4 << 32 | (GPU == 100UL) * 1UL << 46 | Mode << 61;
  }
};

#define EIGHT(I)                                                               \
  "+f"(D[I]), "+f"(D[I + 1]), "+f"(D[I + 2]), "+f"(D[I + 3]), "+f"(D[I + 4]),  \
      "+f"(D[I + 5]), "+f"(D[I + 6]), "+f"(D[I + 7])
#define SUMS EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24)
#define SUM_NAMES                                                              \
  "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "    \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, "     \
  "%30, %31}"
#define PTX(...) asm volatile(__VA_ARGS__ : "memory")

static __device__ void stageBoth(Tile<128, 16> &A, Tile<32, 32> &B,
                                 const float *Input, int N, int First) {
  stage</*Swizzled=*/true>(A.Words, Input + blockIdx.y * 128 * N + First, N);
  stage</*Swizzled=*/true>(B.Words, Input + (N + First) * N + blockIdx.x * 64,
                           N);
  PTX("fence.proxy.async;" ::);
  __syncthreads();
}

#if GPU == 90
__launch_bounds__(256) KERNEL(tensor, float, float) {
  __shared__ Tile<128, 16> A;
  __shared__ Tile<32, 32> B;
  int Lane = threadIdx.x % 32;
  float D[32] = {};
  for (int First = 0; First < N; First += 32) {
    stageBoth(A, B, Input, N, First);
    PTX("wgmma.fence.sync.aligned;" ::);
#pragma unroll
    for (int K = 0; K < 32; K += 16)
      PTX("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 " SUM_NAMES
          ", %32, %33, 1, 1, 1, 0, 1;" : SUMS
          : "l"(A.descriptor(threadIdx.x / 128 * 64, K / 2)),
            "l"(B.descriptor(K, 0)));
    PTX("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::);
    __syncthreads();
  }
  Output += (blockIdx.y * 128 + threadIdx.x / 32 * 16 + Lane / 4) * N +
            blockIdx.x * 64 + Lane % 4 * 2;
#pragma unroll
  for (int I = 0; I < 32; ++I)
    Output[I / 2 % 2 * 8 * N + I / 4 * 8 + I % 2] = D[I];
}
#else
__launch_bounds__(256) KERNEL(tensor, float, float) {
  __shared__ Tile<128, 16> A;
  __shared__ Tile<32, 32> B;
  __shared__ long Done;
  __shared__ unsigned Sums;
  // Into f32, with B transposed.
  constexpr unsigned Shape = 1 << 4 | 1 << 16 | 64 / 8 << 17 | 128 / 16 << 24;
  if (threadIdx.x < 32)
    PTX("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 64;" ::
        "r"(sharedAddress(&Sums)));
  if (threadIdx.x == 0)
    PTX("mbarrier.init.shared.b64 [%0], 1;" :: "r"(sharedAddress(&Done)));
  for (int First = 0; First < N; First += 32) {
    stageBoth(A, B, Input, N, First);
    if (threadIdx.x == 0) {
#pragma unroll
      for (int K = 0; K < 32; K += 16)
        PTX("{ .reg .pred p; setp.ne.u32 p, %4, 0;"
            "tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, p; }" ::
            "r"(Sums), "l"(A.descriptor(0, K / 2)), "l"(B.descriptor(K, 0)),
            "r"(Shape), "r"(First + K));
      PTX("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster"
          ".b64 [%0];" :: "r"(sharedAddress(&Done)));
    }
    PTX("{ .reg .pred p; wait: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;"
        "@!p bra wait; }" :: "r"(sharedAddress(&Done)), "r"(First / 32 % 2));
  }
  int Row = threadIdx.x % 128, Left = threadIdx.x / 128 * 32;
  float D[32] = {};
  PTX("tcgen05.fence::after_thread_sync;"
      "tcgen05.ld.sync.aligned.32x32b.x32.b32 " SUM_NAMES ", [%32];"
      "tcgen05.wait::ld.sync.aligned;" : SUMS
      : "r"(Sums + (Row / 32 * 32 << 16) + Left));
  Output += (blockIdx.y * 128 + Row) * N + blockIdx.x * 64 + Left;
#pragma unroll
  for (int I = 0; I < 32; ++I)
    Output[I] = D[I];
  __syncthreads();
  if (threadIdx.x < 32)
    PTX("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 64;" :: "r"(Sums));
}
#endif
