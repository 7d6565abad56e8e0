// With the scratch of a shuffle in a buffer, each barrier orders global memory.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: ptx2spv %t.ptx --abi=context --shared-in-buffer --emit=llvm -o - | FileCheck %s --implicit-check-not='i32 272)'
// CHECK: call {{.*}}ControlBarrier{{.*}}(i32 2, i32 2, i32 784)
// RUN: %{each-device} %{each-strategy} %t.ptx --shared-in-buffer --block=64 'u32[1]' | FileCheck %s --check-prefix=RAN
// RAN: arg0: 1216{{$}}

extern "C" __global__ void third(unsigned *Sum) {
  __nvvm_atom_add_gen_i((int *)Sum,
                        __nvvm_shfl_sync_idx_i32(~0U, threadIdx.x, 3, 31));
}
