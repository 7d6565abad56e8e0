// What the CUDA tests in this folder share.

#define KERNEL extern "C" __global__ void

constexpr unsigned Full = ~0U;

__device__ inline unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__device__ inline unsigned thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline unsigned activeMask() {
  unsigned Mask;
  asm volatile("activemask.b32 %0;" : "=r"(Mask));
  return Mask;
}

/// Leaves the sum of a whole warp in its first lane.
__attribute__((noinline)) __device__ inline int warpSum(int V) {
  for (int Distance = 16; Distance; Distance /= 2)
    V += __nvvm_shfl_sync_down_i32(Full, V, Distance, 31);
  return V;
}

/// Adds to a checksum that tells which thread had which value.
__device__ inline void record(unsigned *Sum, unsigned V) {
  asm volatile("red.add.u32 [%0], %1;" ::"l"(Sum), "r"(V * (2 * thread() + 1)));
}
