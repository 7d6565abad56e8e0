// Three everyday kernels, built on warp shuffles as libraries build them. A
// block of 256 threads works on one row of `Items` floats for each thread.

constexpr unsigned Threads = 256;
constexpr unsigned Warps = Threads / 32;

__device__ static float exchange(float V, unsigned Mask) {
  return __nvvm_shfl_sync_bfly_f32(~0U, V, Mask, 31);
}

/// Combines one value from each thread, and gives the result to all.
template <typename Fn>
__device__ static float acrossBlock(float V, float *Partial, Fn Combine) {
  for (unsigned Mask = 16; Mask; Mask /= 2)
    V = Combine(V, exchange(V, Mask));
  if (threadIdx.x % 32 == 0)
    Partial[threadIdx.x / 32] = V;
  __syncthreads();
  V = Partial[0];
  for (unsigned Warp = 1; Warp != Warps; ++Warp)
    V = Combine(V, Partial[Warp]);
  return V;
}

__device__ static float add(float X, float Y) { return X + Y; }
__device__ static float larger(float X, float Y) { return X > Y ? X : Y; }

extern "C" __global__ void reduction(const float *In, float *Out, int Items) {
  __shared__ float Partial[Warps];
  In += blockIdx.x * Threads * Items + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I != Items; ++I)
    Sum += In[I * Threads];
  Sum = acrossBlock(Sum, Partial, add);
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Sum;
}

extern "C" __global__ void scan(const float *In, float *Out, int Items) {
  __shared__ float Partial[Warps];
  unsigned First = (blockIdx.x * Threads + threadIdx.x) * Items;
  float Own = 0;
  for (int I = 0; I != Items; ++I)
    Own += In[First + I];

  float Sum = Own;
  for (unsigned Distance = 1; Distance != 32; Distance *= 2) {
    float Before = __nvvm_shfl_sync_up_f32(~0U, Sum, Distance, 0);
    Sum += threadIdx.x % 32 >= Distance ? Before : 0;
  }
  if (threadIdx.x % 32 == 31)
    Partial[threadIdx.x / 32] = Sum;
  __syncthreads();
  for (unsigned Warp = 0; Warp != Warps; ++Warp)
    Sum += Warp < threadIdx.x / 32 ? Partial[Warp] : 0;

  Sum -= Own;
  for (int I = 0; I != Items; ++I)
    Out[First + I] = Sum += In[First + I];
}

extern "C" __global__ void softmax(const float *In, float *Out, int Items) {
  __shared__ float Maxima[Warps], Sums[Warps];
  unsigned First = blockIdx.x * Threads * Items + threadIdx.x;
  float Max = In[First];
  for (int I = 1; I < Items; ++I)
    Max = larger(Max, In[First + I * Threads]);
  Max = acrossBlock(Max, Maxima, larger);

  float Sum = 0;
  for (int I = 0; I != Items; ++I) {
    float Power = (In[First + I * Threads] - Max) * 1.442695f;
    Sum += Out[First + I * Threads] = __nvvm_ex2_approx_f(Power);
  }
  float Scale = 1 / acrossBlock(Sum, Sums, add);
  for (int I = 0; I != Items; ++I)
    Out[First + I * Threads] *= Scale;
}
