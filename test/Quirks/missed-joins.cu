// Both sides of a divergent `if` have branches of their own, and each leaves a
// constant. Odd threads store 7 and even ones 9, whatever the flags are.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = %{each-device} ptx-run %t.ptx --block=64 'u32[64]' 'u32[384]' u32:255
// RUN: %{run} --kernel=joins | FileCheck %s
// RUN: %{run} --kernel=calls | FileCheck %s
// CHECK: arg0:{{( 9 7){32}$}}

// A kernel that has branches on one side only is still vectorised.
// RUN: ptx2spv %t.ptx --kernel=one_side --emit=llvm | not grep vec_type_hint

#define KERNEL extern "C" __global__ void

__attribute__((always_inline)) __device__ void
mark(unsigned *Marks, unsigned Flags, unsigned First) {
#pragma unroll
  for (unsigned Bit = First; Bit != First + 3; ++Bit)
    if (Flags >> Bit & 1)
      Marks[64 * Bit + threadIdx.x] = Bit + 1;
}

KERNEL joins(unsigned *Out, unsigned *Marks, unsigned Flags) {
  unsigned Side;
  if (threadIdx.x & 1) {
    mark(Marks, Flags, 0);
    Side = 7;
  } else {
    mark(Marks, Flags, 3);
    Side = 9;
  }
  Out[threadIdx.x] = Side;
}

template <unsigned First, unsigned Result>
__attribute__((noinline)) __device__ unsigned side(unsigned *Marks,
                                                   unsigned Flags) {
  mark(Marks, Flags, First);
  return Result;
}

KERNEL calls(unsigned *Out, unsigned *Marks, unsigned Flags) {
  Out[threadIdx.x] =
      threadIdx.x & 1 ? side<0, 7>(Marks, Flags) : side<3, 9>(Marks, Flags);
}

KERNEL one_side(float *Out, unsigned *Marks, unsigned Flags) {
  if (threadIdx.x < Flags) {
    mark(Marks, Flags, 0);
    Out[threadIdx.x] /= Flags;
  }
}

// The runtime would emulate the sub-groups of a kernel that it does not
// vectorise, which goes wrong too.
// RUN: ptx2spv %t.ptx --kernel=shuffles --features=sub-groups --emit=llvm \
// RUN:   | not grep -i 'sub_\?group\|GroupNonUniform'
// RUN: %{run} --kernel=shuffles --features=sub-groups | FileCheck %s
KERNEL shuffles(unsigned *Out, unsigned *Marks, unsigned Flags) {
  unsigned Other =
      threadIdx.x & 1 ? side<0, 9>(Marks, Flags) : side<3, 7>(Marks, Flags);
  Out[threadIdx.x] = __nvvm_shfl_sync_bfly_i32(~0U, Other, 1, 31);
}
