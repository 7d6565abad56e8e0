// A kernel is found by its name in the source, and a near miss is pointed out.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = ptx-run %{device} %t.ptx 'u32[1]'
// RUN: %{run} --kernel=_Z6reducePj | FileCheck %s -DN=1
// RUN: %{run} --kernel='reduce(unsigned int*)' | FileCheck %s -DN=1
// RUN: %{run} --kernel=image::blur | FileCheck %s -DN=3
// RUN: %{run} --kernel=blur | FileCheck %s -DN=3
// RUN: %{run} --kernel='fill<4,int>' | FileCheck %s -DN=4
// RUN: %{run} --kernel='image::fill<5, int>' | FileCheck %s -DN=5
// RUN: ptx2spv %t.ptx -o %t.spv --reflect=%t.json
// RUN: ptx-run %{device} %t.spv 'u32[1]' --kernel=blur | FileCheck %s -DN=3
// CHECK: arg0: [[N]]{{$}}

// RUN: not %{run} --kernel=reduce 2>&1 | FileCheck %s --check-prefix=SEVERAL --match-full-lines
// SEVERAL:      ptx-run: error: 'reduce' could be any of these:
// SEVERAL-NEXT:   _Z6reducePj, which is reduce(unsigned int*)
// SEVERAL-NEXT:   _Z6reducePf, which is reduce(float*)
// RUN: not %{run} --kernel=Blurr 2>&1 | FileCheck %s --check-prefix=NEAR --implicit-check-not=reduce
// NEAR:      no kernel is named 'Blurr'; did you mean:
// NEAR-NEXT:   _ZN5image4blurEPj, which is image::blur(unsigned int*)
// RUN: not %{run} --kernel=transpose 2>&1 | FileCheck %s --check-prefix=FAR
// FAR:         no kernel is named 'transpose'; the module has:
// FAR-COUNT-5: which is

__global__ void reduce(unsigned *Out) { *Out = 1; }
__global__ void reduce(float *Out) { *Out = 2; }

namespace image {
__global__ void blur(unsigned *Out) { *Out = 3; }
template <int N, typename T> __global__ void fill(T *Out) { *Out = N; }
template __global__ void fill<4>(int *);
template __global__ void fill<5>(int *);
} // namespace image
