// Loops that take bits of their counter. Intel's CPU runtime would lose the
// higher ones, or crash.
// RUN: %clang_cuda -O0 -S %s -o %t.O0.ptx
// RUN: %clang_cuda -O2 -S %s -o %t.O2.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// DEFINE: %{run} = %{each-device} ptx-run
// DEFINE: %{values} = 'u32[4]' 'u32[1024]' u32:40
// RUN: %{run} %t.O0.ptx --kernel=tiles %{values} | FileCheck %s --check-prefix=TILES
// RUN: %{run} %t.O2.ptx --kernel=tiles %{values} | FileCheck %s --check-prefix=TILES
// RUN: %{run} %t.ll --kernel=tiles %{values} | FileCheck %s --check-prefix=TILES
// RUN: %{run} %t.O2.ptx --kernel=ring %{values} | FileCheck %s --check-prefix=RING
// RUN: %{run} %t.O2.ptx --kernel=product --tensor-cores=sm_90 --force-resumable --block=64 \
// RUN:   'f32[256]' 'f16[256]:0,0,0,0,0,0,0,0,3' u32:16 | FileCheck %s --check-prefix=PRODUCT

#define LOOP _Pragma("nounroll") for

static __device__ void fill(unsigned *Words) {
  LOOP(unsigned I = 0; I != 1024; ++I) Words[I] = I;
}

static __device__ unsigned mix(unsigned X) { return X * X / 7 % 1013; }

static __device__ __attribute__((noinline)) unsigned inTile(unsigned I,
                                                            unsigned Shift) {
  return I % 8 + (I / 8 << Shift);
}

// TILES: arg0: 243848 95608 243848 218715{{$}}
extern "C" __global__ void tiles(unsigned *Out, unsigned *Words, unsigned) {
  fill(Words);
  unsigned Sums[4] = {};
  LOOP(unsigned I = 0; I != 256; ++I)
  Sums[0] += mix(Words[I % 8 + I / 8 * 16]) + mix(Words[I % 8 + I / 8 * 32]);
  LOOP(unsigned I = 0; I != 256; ++I)
  Sums[1] += mix(Words[I & 7 | (I & 8) << 4 | (I & 16) << 2]);
  LOOP(unsigned I = 0; I != 256; ++I)
  Sums[2] += mix(Words[inTile(I, 4)]) + mix(Words[inTile(I, 5)]);
  LOOP(unsigned I = 0; I != 256; ++I)
  Sums[3] += mix(Words[I / 8 * 16]) + mix(Words[I % 8 + I / 8 * 9]);
  Out[0] = Sums[0], Out[1] = Sums[1], Out[2] = Sums[2], Out[3] = Sums[3];
}

// RING: arg0: 5416352 0 0 0{{$}}
extern "C" __global__ void ring(unsigned *Out, unsigned *Words, unsigned Base) {
  fill(Words);
  unsigned Sum = 0;
  LOOP(unsigned I = 0; I != 64; ++I) {
    unsigned X = Words[I & 7 | Base & 56];
    Sum += (X * X ^ X * X >> 3) * X;
  }
  *Out = Sum;
}

// The loop over a product's terms is of that kind, and is vectorised if the
// threads are not. Only term 8 is not zero.
// PRODUCT: arg0: 9 0 0
extern "C" __global__ void product(float *Out, const int *Halves, int Terms) {
  if (threadIdx.x >= 32)
    return;
  int A[8], B[8];
  float Sums[8] = {};
  for (int K = 0; K < Terms; K += 16) {
    __hmma_m16n16k16_ld_a(A, Halves + K / 2, Terms, 0);
    __hmma_m16n16k16_ld_b(B, Halves + K / 2, Terms, 1);
    __hmma_m16n16k16_mma_f32f32(Sums, A, B, Sums, 1, 0);
  }
  __hmma_m16n16k16_st_c_f32(Out, Sums, 16, 0);
}
