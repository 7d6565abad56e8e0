// A kernel with hundreds of products calls the code that posts their fragments.
// Its neighbour still has that code inlined.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: ptx2spv %t.ptx --emit=llvm | FileCheck %s --check-prefix=IR
// IR-LABEL: define {{.*}} @unrolled
// IR:       call {{.*}} @[[MANY:__ptx2spv_post[.0-9]*]]({{[^<]*}}){{$}}
// IR-LABEL: define {{.*}} @single
// IR-NOT:   @[[MANY]](
// IR:       {{^}}}
// IR:       define {{.*}} @[[MANY]]({{.*}}) #[[APART:[0-9]+]]
// IR:       attributes #[[APART]] = { {{.*}}noinline
// RUN: %{each-device} ptx-run %t.ptx --kernel=unrolled --block=64 'f32[64]' | FileCheck %s
// Each element is 8 times the sum of 1024 to 1295, times that of A.
// CHECK: arg0:{{( 2523072){32}( 5046144){32}$}}

template <int Count>
static __device__ __attribute__((always_inline)) void multiply(float *Out) {
  // Pairs of halves: 1 or 2, and the integers from 1024.
  unsigned A = 0x3c003c00 + threadIdx.x / 32 * 0x04000400;
  float D[4] = {};
#pragma unroll
  for (int I = 0; I != Count; ++I)
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %4}, {%5}, {%0, %1, %2, %3};"
                 : "+f"(D[0]), "+f"(D[1]), "+f"(D[2]), "+f"(D[3])
                 : "r"(A), "r"(0x64006400 + I * 0x10001));
  Out[threadIdx.x] = D[threadIdx.x % 4];
}

extern "C" __global__ __launch_bounds__(64) void unrolled(float *Out) { multiply<272>(Out); }
extern "C" __global__ __launch_bounds__(64) void single(float *Out) { multiply<1>(Out); }
