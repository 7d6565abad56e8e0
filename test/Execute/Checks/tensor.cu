// A tensor copy is checked for the part of its box that is inside the tensor.
//
// REQUIRES: device
// RUN: ptx-cc -arch=sm_90 -lineinfo %s -o %t -lcuda
// DEFINE: %{run} = ptx-exec %{device} --sm=90 --check=races %t
// RUN: %{run} 6 8 | FileCheck %s --check-prefix=RIGHT
// RUN: not %{run} 7 8 2>&1 | FileCheck %s --check-prefix=TENSOR
// RUN: not %{run} 6 9 2>&1 | FileCheck %s --check-prefix=TILE

#include <cstdio>
#include <cstdlib>
#include <cuda.h>

// RIGHT: {{^}}47 48
__global__ void store(const CUtensorMap *Map) {
  __shared__ __align__(128) unsigned Tile[8][16];
  Tile[threadIdx.y][threadIdx.x] = threadIdx.y * 16 + threadIdx.x + 17;
  __syncthreads();
  if (threadIdx.x || threadIdx.y)
    return;
  // TENSOR: tensor.cu:[[@LINE+2]]: error: 192-byte asynchronous write across the end of a 384-byte allocation
  // TILE: tensor.cu:[[@LINE+1]]: error: 576-byte asynchronous read across the end of the 512-byte shared variable 'Tile'
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group "
               "[%0, {0, 4}], [%1];\n"
               "cp.async.bulk.commit_group;\n"
               "cp.async.bulk.wait_group 0;" ::"l"(Map),
               "r"(unsigned(__cvta_generic_to_shared(Tile))));
}

// The arguments are the rows that the tensor and its box are said to have.
int main(int, char **Argv) {
  unsigned *Tensor;
  CUtensorMap *Map;
  cudaMallocManaged(&Tensor, 6 * 64);
  cudaMallocManaged(&Map, sizeof(*Map));
  cuuint64_t Sizes[] = {16, cuuint64_t(atoi(Argv[1]))}, Strides[] = {64};
  cuuint32_t Box[] = {16, cuuint32_t(atoi(Argv[2]))}, Steps[] = {1, 1};
  if (cuTensorMapEncodeTiled(
          Map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, Tensor, Sizes, Strides, Box,
          Steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
          CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
    return 2;
  store<<<1, dim3(16, 8)>>>(Map);
  if (cudaDeviceSynchronize())
    return 1;
  printf("%u %u\n", Tensor[94], Tensor[95]);
}
