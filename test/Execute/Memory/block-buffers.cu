// Shared and private memory go to buffers when the device has too little.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.ll

// 600 blocks of 2 MiB are more than any device has, and run in many parts.
// DEFINE: %{tiles} = --kernel=tiles --grid=5,4,30 --block=64 'u32[3]'
// RUN: %{each-device} ptx-run %t.ptx %{tiles} --shared=2097152 | FileCheck %s --check-prefix=LARGE
// RUN: %{each-device} ptx-run %t.ptx %{tiles} --shared=2097152 --memory=buffers | FileCheck %s --check-prefix=LARGE
// LARGE: arg0: 38400 179700 2097152{{$}}
// RUN: %{each-device} %{each-strategy} %t.ptx %{tiles} --shared=256 --shared-in-buffer | FileCheck %s --check-prefix=SMALL
// RUN: %{each-device} ptx-run %t.ll %{tiles} --shared=256 --private-in-buffer | FileCheck %s --check-prefix=SMALL
// SMALL: arg0: 38400 179700 256{{$}}

// DEFINE: %{frames} = --kernel=frames --grid=3,2 'u32[2]' bytes:0100000002000000030000000400000005000000
// RUN: %{each-device} ptx-run %t.ptx %{frames} --block=32,32 | FileCheck %s --check-prefix=FRAMES
// RUN: %{each-device} ptx-run %t.ll %{frames} --block=32,32 --max-work-group=384 | FileCheck %s --check-prefix=FRAMES
// FRAMES: arg0: 6144 92160{{$}}

// A stored module says how it is launched.
// RUN: ptx2spv %t.ptx --abi=context --private-in-buffer --validate -o %t.spv --reflect=%t.json
// RUN: %{each-device} ptx-run %t.spv %{frames} --block=32,32 | FileCheck %s --check-prefix=FRAMES
// RUN: not ptx2spv %t.ptx --shared-in-buffer -o %t.spv 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: error: shared or private memory in a buffer needs --abi=context

extern __shared__ unsigned Dynamic[];

static __device__ __attribute__((noinline)) unsigned blockNumber() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// Counts the threads that find their neighbour's words, and sums the blocks.
__global__ void tiles(unsigned *Out) {
  __shared__ unsigned Static[64], Right;
  unsigned Bytes, T = threadIdx.x, Other = (T + 33) % 64, B = blockNumber();
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(Bytes));
  unsigned *Last = Dynamic + Bytes / 4 - 64;
  Right = 0;
  Static[T] = B + T;
  Last[T] = B * T;
  __syncthreads();
  __nvvm_atom_add_gen_i((int *)&Right,
                        Static[Other] == B + Other && Last[Other] == B * Other);
  __syncthreads();
  if (T != 0)
    return;
  __nvvm_atom_add_gen_i((int *)Out, Right);
  __nvvm_atom_add_gen_i((int *)Out + 1, B);
  Out[2] = Bytes;
}

struct Five {
  unsigned Of[5];
};

static __device__ __attribute__((noinline)) unsigned sum(Five F, unsigned N) {
  F.Of[N % 5] += N ? sum(F, N - 1) : 0;
  return F.Of[N % 5];
}

// Counts the threads whose 32 KiB outlast a barrier and a call.
__global__ void frames(unsigned *Out, Five F) {
  volatile unsigned Own[8192];
  unsigned Id = blockNumber() * 1024 + threadIdx.y * 32 + threadIdx.x;
  for (unsigned I = 0; I != 8; ++I)
    Own[I * 1024 + Id % 1024] = Id + I;
  __syncthreads();
  unsigned Sum = sum(F, 4);
  __nvvm_atom_add_gen_i((int *)Out, Own[Id % 8 * 1024 + Id % 1024] == Id + Id % 8);
  __nvvm_atom_add_gen_i((int *)Out + 1, Sum);
}
