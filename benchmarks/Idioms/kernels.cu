// Each kernel is here twice: with a branch around its barriers or warp
// instructions, and `_flat`, with the whole block reaching all of them. Blocks
// have 256 threads, and Count is a multiple of 32.

#define TWINS(NAME)                                                            \
  extern "C" __global__ void NAME(const int *In, int *Out, unsigned Count) {   \
    NAME##Body<false>(In, Out, Count);                                         \
  }                                                                            \
  extern "C" __global__ void NAME##_flat(const int *In, int *Out,              \
                                         unsigned Count) {                     \
    NAME##Body<true>(In, Out, Count);                                          \
  }
#define BODY(NAME)                                                             \
  template <bool Flat>                                                         \
  __device__ static void NAME##Body(const int *In, int *Out, unsigned Count)

constexpr unsigned Threads = 256;

__device__ static unsigned element() {
  return blockIdx.x * Threads + threadIdx.x;
}

__device__ static int warpMax(int V) {
  for (unsigned Mask = 1; Mask != 32; Mask *= 2) {
    int Other = __nvvm_shfl_sync_bfly_i32(~0U, V, Mask, 31);
    V = Other > V ? Other : V;
  }
  return V;
}

// Reverses each run of 32, after a test of the bound.
BODY(bounded) {
  __shared__ int Tile[Threads];
  bool Inside = element() < Count;
  if (!Flat && !Inside)
    return;
  if (Inside)
    Tile[threadIdx.x] = In[element()];
  __syncthreads();
  if (Inside)
    Out[element()] = Tile[threadIdx.x ^ 31];
}
TWINS(bounded)

// A block's maximum, which its last warp finishes.
BODY(one_warp) {
  __shared__ int Best[Threads / 32];
  Best[threadIdx.x / 32] = warpMax(element() < Count ? In[element()] : 0);
  __syncthreads();
  if (!Flat && threadIdx.x < Threads - 32)
    return;
  int Max = warpMax(Best[threadIdx.x % (Threads / 32)]);
  if (threadIdx.x == Threads - 1)
    Out[blockIdx.x] = Max;
}
TWINS(one_warp)

// Ranks the odd numbers of each warp, in a loop over part of the grid's share.
BODY(strided) {
  unsigned Stride = gridDim.x / 4 * Threads;
  if (blockIdx.x >= gridDim.x / 4)
    return;
  for (unsigned I = element(); (Flat ? I - threadIdx.x : I) < Count;
       I += Stride) {
    unsigned Odd = __nvvm_vote_ballot_sync(~0U, I < Count && In[I] % 2);
    if (I < Count)
      Out[I] = __builtin_popcount(Odd >> threadIdx.x % 32);
  }
}
TWINS(strided)

// Smooths a tile, after a check of the input that never fails.
template <bool Flat, typename FailT>
__device__ static void smooth(const int *In, int *Out, unsigned Count,
                              FailT Fail) {
  __shared__ int Tile[Threads];
  int V = element() < Count ? In[element()] : 0;
  if (!Flat && V < 0)
    Fail();
  for (unsigned Step = 0; Step != 6; ++Step) {
    Tile[threadIdx.x] = V;
    __syncthreads();
    V = (V + Tile[(threadIdx.x + 1) % Threads]) / 2;
    __syncthreads();
  }
  if (element() < Count)
    Out[element()] = V;
}

BODY(checked) {
  smooth<Flat>(In, Out, Count, [] { __builtin_trap(); });
}
TWINS(checked)

extern "C" __device__ void __assertfail(const char *Text, const char *File,
                                        unsigned Line, const char *Function,
                                        unsigned long CharSize);
BODY(asserted) {
  smooth<Flat>(In, Out, Count,
               [] { __assertfail("V >= 0", __FILE__, __LINE__, "smooth", 1); });
}
TWINS(asserted)

#include "scan.inc"

// Takes the greatest element from each one: in two kernels, or in one with a
// barrier across the grid.
__device__ static int Greatest;
__device__ static unsigned Arrivals;

extern "C" __global__ void find_greatest(const int *In, int *, unsigned Count) {
  int Own = 0;
  for (unsigned I = element(); I < Count; I += gridDim.x * Threads)
    Own = In[I] > Own ? In[I] : Own;
  __nvvm_atom_max_gen_i(&Greatest, Own);
}

extern "C" __global__ void subtract(const int *In, int *Out, unsigned Count) {
  for (unsigned I = element(); I < Count; I += gridDim.x * Threads)
    Out[I] = In[I] - Greatest;
}

extern "C" __global__ void find_and_subtract(const int *In, int *Out,
                                             unsigned Count) {
  int Own = 0;
  for (unsigned I = element(); I < Count; I += gridDim.x * Threads)
    Own = In[I] > Own ? In[I] : Own;
  __nvvm_atom_max_gen_i(&Greatest, Own);
  __syncthreads();
  if (threadIdx.x == 0) {
    unsigned Turn = __nvvm_atom_add_gen_i((int *)&Arrivals, 1) / gridDim.x;
    while (*(volatile unsigned *)&Arrivals / gridDim.x == Turn)
      ;
    __nvvm_membar_gl();
  }
  __syncthreads();
  for (unsigned I = element(); I < Count; I += gridDim.x * Threads)
    Out[I] = In[I] - Greatest;
}
