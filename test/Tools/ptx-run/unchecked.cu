// What ptx-run does about mistakes without --check.
//
// REQUIRES: device
// RUN: %clang_cuda -O2 -S %s -o %t.ptx

// A near miss, on either side, reaches neither another buffer nor ptx-run.
// RUN: %{each-device} --skip-rusticl=plain-buffers ptx-run %t.ptx --kernel=misses --grid=256 --block=256 'u32[2]' 'u32[2]' s32:-32768 \
// RUN:   | FileCheck %s --check-prefix=MISSES
// MISSES: {{^}}done{{$}}
// MISSES-NEXT: arg0: 4294967295 4294967295{{$}}
// MISSES-NEXT: arg1: 0 0{{$}}
extern "C" __device__ int printf(const char *, ...);
extern "C" __global__ void misses(unsigned *Out, unsigned *, int First) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Out[First + I] = ~0U;
  if (I == 0)
    printf("done\n");
}

// RUN: %{each-device} --skip-rusticl=shared-margin ptx-run %t.ptx --kernel=forgets --block=256 'u32[1]' 2>&1 | FileCheck %s --check-prefix=FORGETS
// FORGETS: warning: 'forgets' uses dynamic shared memory, but its launch gives it 0 bytes
// RUN: ptx-run %{device} %t.ptx --kernel=forgets --block=256 --shared=1024 'u32[1]' 2>&1 | not grep warning
extern "C" __global__ void forgets(unsigned *Out) {
  extern __shared__ unsigned Staged[];
  Staged[threadIdx.x] = threadIdx.x;
  __syncthreads();
  *Out = Staged[255];
}

// RUN: not ptx-run %t.ptx --kernel=forgets --check --abi=plain 'u32[1]' 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: error: --check cannot be used with --abi=plain
// RUN: ptx2spv %t.ptx -o %t.spv --reflect=%t.json
// RUN: not ptx-run %t.spv --kernel=forgets --check 'u32[1]' 2>&1 | FileCheck %s --check-prefix=STORED
// STORED: error: --check needs PTX or LLVM IR, and not a .spv file
