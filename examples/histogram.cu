// A whole CUDA program: it counts the letters of a sentence on the device.
//
//   ptx-cc -run examples/histogram.cu

#include <cstdio>

constexpr int Letters = 26;

__global__ void count(const char *text, int length, unsigned *counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < length && text[i] >= 'a' && text[i] <= 'z')
    atomicAdd(&counts[text[i] - 'a'], 1);
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "error: %s\n", cudaGetErrorString(status));
    exit(1);
  }
}

int main() {
  const char sentence[] = "the quick brown fox jumps over the lazy dog";
  unsigned counts[Letters];

  char *deviceText;
  unsigned *deviceCounts;
  check(cudaMalloc(&deviceText, sizeof sentence));
  check(cudaMalloc(&deviceCounts, sizeof counts));
  check(cudaMemcpy(deviceText, sentence, sizeof sentence, cudaMemcpyDefault));
  check(cudaMemset(deviceCounts, 0, sizeof counts));

  count<<<2, 32>>>(deviceText, sizeof sentence, deviceCounts);
  check(cudaGetLastError());
  check(cudaMemcpy(counts, deviceCounts, sizeof counts, cudaMemcpyDefault));

  printf("%s\n", sentence);
  for (int letter = 0; letter < Letters; ++letter)
    if (counts[letter] > 1)
      printf("%c: %u\n", 'a' + letter, counts[letter]);

  check(cudaFree(deviceText));
  check(cudaFree(deviceCounts));
}
