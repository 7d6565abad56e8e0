// Two inclusive scans, in tiles of one block. In `chained`, a block looks back
// at what earlier blocks publish, as CUB's device-wide scan does. The other
// takes three kernels, in which no block waits.

#define KERNEL(NAME)                                                           \
  extern "C" __global__ __attribute__((launch_bounds(Threads))) void NAME(     \
      const unsigned *In, unsigned *Out, unsigned)

using Word = unsigned long long;
constexpr unsigned Items = 8, Warps = Threads / 32, TileCount = 512;
// The high half of a tile's word says what its low half is.
constexpr Word OwnSum = 1ULL << 32, SumSoFar = 2ULL << 32;
__device__ Word Tiles[TileCount];

__device__ static unsigned scanWarp(unsigned V) {
  for (unsigned Step = 1; Step != 32; Step *= 2) {
    unsigned Lower = __nvvm_shfl_sync_up_i32(~0U, V, Step, 0);
    V += threadIdx.x % 32 >= Step ? Lower : 0;
  }
  return V;
}

// The sum of V over the earlier threads, and in Total over all.
__device__ static unsigned scanBlock(unsigned V, unsigned &Total) {
  __shared__ unsigned Sums[Warps];
  unsigned Before = scanWarp(V) - V;
  if (threadIdx.x % 32 == 31)
    Sums[threadIdx.x / 32] = Before + V;
  __syncthreads();
  Total = 0;
  for (unsigned Warp = 0; Warp != Warps; ++Warp) {
    Before += Warp < threadIdx.x / 32 ? Sums[Warp] : 0;
    Total += Sums[Warp];
  }
  return Before;
}

struct Tile {
  __device__ explicit Tile(const unsigned *In) {
    unsigned Sum = 0;
    for (unsigned I = 0; I != Items; ++I)
      Own[I] = Sum += In[First + I];
    Before = scanBlock(Sum, Total);
  }
  __device__ void store(unsigned *Out, unsigned Offset) const {
    for (unsigned I = 0; I != Items; ++I)
      Out[First + I] = Offset + Before + Own[I];
  }

  unsigned First = (blockIdx.x * Threads + threadIdx.x) * Items;
  unsigned Own[Items], Before, Total;
};

KERNEL(clear_tiles) {
  for (unsigned I = threadIdx.x; I < TileCount; I += Threads)
    Tiles[I] = 0;
}

// Each lane of a warp watches one earlier tile.
__device__ static unsigned lookBack(const volatile Word *Published) {
  unsigned Sum = 0;
  for (int Watched = int(blockIdx.x - 1 - threadIdx.x);; Watched -= 32) {
    Word Seen;
    do
      Seen = Watched < 0 ? SumSoFar : Published[Watched];
    while (__nvvm_vote_any_sync(~0U, Seen == 0));
    unsigned Complete = __nvvm_vote_ballot_sync(~0U, Seen >= SumSoFar);
    bool Counts = (Complete & ((1U << threadIdx.x) - 1)) == 0;
    Sum += __nvvm_shfl_sync_idx_i32(~0U, scanWarp(Counts ? Seen : 0), 31, 31);
    if (Complete)
      return Sum;
  }
}

KERNEL(chained) {
  __shared__ unsigned Offset;
  Tile T(In);
  if (threadIdx.x < 32) {
    volatile Word *Published = Tiles;
    if (threadIdx.x == 0)
      Published[blockIdx.x] = OwnSum | T.Total;
    unsigned Sum = lookBack(Published);
    if (threadIdx.x == 0) {
      Published[blockIdx.x] = SumSoFar | (Sum + T.Total);
      Offset = Sum;
    }
  }
  __syncthreads();
  T.store(Out, Offset);
}

KERNEL(sum_tiles) {
  Tile T(In);
  if (threadIdx.x == 0)
    Tiles[blockIdx.x] = T.Total;
}

KERNEL(scan_sums) {
  unsigned Offset = 0;
  for (unsigned Base = 0; Base < TileCount; Base += Threads) {
    unsigned Total;
    Tiles[Base + threadIdx.x] =
        Offset + scanBlock(Tiles[Base + threadIdx.x], Total);
    Offset += Total;
    __syncthreads();
  }
}

KERNEL(scan_tiles) { Tile(In).store(Out, Tiles[blockIdx.x]); }
