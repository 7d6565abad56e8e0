// Tensor-core built-ins: A holds its row number, B holds ones, and C is A again.
// RUN: %{every-way} %clang_cuda %s -- %{device} --block=32 'f32[4]' | FileCheck %s
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} ptx-run %t.ptx --block=32 --fixed-block=32 --max-work-group=20 'f32[4]' | FileCheck %s
// CHECK: arg0: 0 85 170 255{{$}}

extern "C" __global__ void matrices(float *Out) {
  __shared__ __align__(32) _Float16 A[256], B[256];
  __shared__ __align__(32) float C[256];
  for (unsigned I = threadIdx.x; I < 256; I += 32) {
    C[I] = A[I] = I / 16;
    B[I] = 1;
  }
  __syncthreads();

  constexpr int RowMajor = 0;
  int FragmentA[8], FragmentB[8];
  float Sum[8];
  __hmma_m16n16k16_ld_a(FragmentA, (int *)A, 16, RowMajor);
  __hmma_m16n16k16_ld_b(FragmentB, (int *)B, 16, RowMajor);
  __hmma_m16n16k16_ld_c_f32(Sum, C, 16, RowMajor);
  __hmma_m16n16k16_mma_f32f32(Sum, FragmentA, FragmentB, Sum, RowMajor, 0);
  __syncthreads();
  __hmma_m16n16k16_st_c_f32(C, Sum, 16, RowMajor);
  __syncthreads();
  if (threadIdx.x < 4)
    Out[threadIdx.x] = C[16 * 5 * threadIdx.x + 3];
}
