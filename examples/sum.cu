// Adds up n numbers. Each block sums its share in shared memory, and then adds
// that to the total. Launch it with blocks of 64 threads.
extern "C" __global__ void sum(const int *in, int n, int *total) {
  __shared__ int partial[64];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    if (t < step)
      partial[t] += partial[t + step];
  }
  if (t == 0)
    __nvvm_atom_add_gen_i(total, partial[0]); // CUDA's atomicAdd
}
