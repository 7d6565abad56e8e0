// Addresses whose object is not known are looked up, and may be in any.
//
// RUN: ptx-cc -ptx -lineinfo %s -o %t.ptx
// DEFINE: %{launch} = ptx-run %t.ptx --check --block=64 'u32[64]' 'u32[4]:5,6,7,8'
// RUN: %{each-device} --skip-rusticl=stored-pointers %{launch} --kernel=anywhere s32:3 | FileCheck %s --check-prefix=RIGHT
// RUN: %{each-device-fails} --skip-rusticl=stored-pointers %{launch} --kernel=anywhere s32:4 | FileCheck %s
// RUN: %{each-device} %{launch} --kernel=either s32:3 | FileCheck %s --check-prefix=EITHER
// RUN: %{launch} %{device} --kernel=either s32:3 --memory=buffers | FileCheck %s --check-prefix=EITHER
// RUN: not %{launch} %{device} --kernel=either s32:4 --memory=buffers 2>&1 | FileCheck %s --check-prefix=NEITHER
// RUN: %{launch} %{device} --kernel=across s32:3 | FileCheck %s --check-prefix=ACROSS

__device__ unsigned Table[4] = {1, 2, 3, 4};

// CHECK: untraced.cu:[[@LINE+1]]: error: 4-byte load just past the end of a 16-byte allocation
__device__ __noinline__ unsigned ofBuffer(const unsigned *At, int I) { return At[I]; }
// CHECK: parameter 1 points to that memory
// CHECK: untraced.cu:[[@LINE+1]]: error: 4-byte load {{.*}} past the end of a module's {{.*}} bytes of variables
__device__ __noinline__ unsigned ofTable(const unsigned *At, int I) { return At[I] + 1; }
// CHECK: untraced.cu:[[@LINE+1]]: error: 4-byte load outside the block's shared variables
__device__ __noinline__ unsigned ofShared(const unsigned *At, int I) { return At[I] + 2; }
// CHECK: untraced.cu:[[@LINE+1]]: error: 4-byte load outside the thread's local memory
__device__ __noinline__ unsigned ofLocal(const unsigned *At, int I) { return At[I] + 3; }

// RIGHT: arg0:{{( 8 5 5 16){16}$}}
extern "C" __global__ void anywhere(unsigned *Out, unsigned *In, int Last) {
  __shared__ unsigned Tile[4];
  unsigned Own[4] = {10, 11, 12, 13}, T = threadIdx.x;
  if (T < 4)
    Tile[T] = T;
  __syncthreads();
  const unsigned *volatile All[] = {In, Table, Tile, Own};
  Out[T] = T % 4 == 0   ? ofBuffer(All[0], Last)
           : T % 4 == 1 ? ofTable(All[1], Last == 3 ? Last : 100)
           : T % 4 == 2 ? ofShared(All[2], Last)
                        : ofLocal(All[3], Last == 3 ? Last : 1000);
}

// EITHER: arg0:{{( 4 8){32}$}}
// NEITHER: untraced.cu:[[@LINE+3]]: error: 4-byte load outside the kernel's buffers and variables
// NEITHER-NEXT: 63 more threads did the same
extern "C" __global__ void either(unsigned *Out, unsigned *In, int Last) {
  Out[threadIdx.x] = (threadIdx.x % 2 ? In : Table)[Last];
}

// A distance of 64 bits may lead from one buffer to another.
// ACROSS: arg0:{{( 8){64}$}}
extern "C" __global__ void across(unsigned *Out, unsigned *In, int Last) {
  volatile long long Distance = In - Out;
  Out[threadIdx.x] = Out[Distance + Last];
}
