#include "factor.inc"

extern "C" __global__ void scale(unsigned *Out) {
  Out[threadIdx.x] = threadIdx.x * Factor + OFFSET;
}
