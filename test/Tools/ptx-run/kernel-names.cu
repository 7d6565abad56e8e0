// A kernel is found by its name in the source, and a near miss is pointed out.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = ptx-run %{device} %t.ptx 'u32[1]'
// RUN: %{run} --kernel=_Z6reducePj | FileCheck %s -DN=1
// RUN: %{run} --kernel='reduce(unsigned int*)' | FileCheck %s -DN=1
// RUN: %{run} --kernel=image::blur | FileCheck %s -DN=3
// RUN: %{run} --kernel=blur | FileCheck %s -DN=3
// RUN: %{run} --kernel='fill<4,int>' | FileCheck %s -DN=4
// RUN: %{run} --kernel='image::fill<5, int>' | FileCheck %s -DN=5
// RUN: %{run} --kernel=deep::edge | FileCheck %s -DN=6
// RUN: %{run} --kernel='edge(int*)' | FileCheck %s -DN=6
// RUN: %{run} --kernel=edge --global=image::deep::Gain=s32:7 | FileCheck %s -DN=7
// RUN: %{run} --kernel=edge --global=Gain=s32:8 --abi=plain | FileCheck %s -DN=8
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
// FAR-COUNT-6: which is

// An override names its kernel in the same way, and touches no other.
// DEFINE: %{parameters} = not ptx-run %{device} %t.ptx --kernel=blur
// RUN: %{parameters} --param=image::blur:0=integer 2>&1 | FileCheck %s --check-prefix=KIND -DKIND='8 bytes'
// RUN: %{parameters} --param=edge:0=integer 2>&1 | FileCheck %s --check-prefix=KIND -DKIND='a pointer'
// KIND:      takes 1 value, but was given 0
// KIND-NEXT: 0: [[KIND]]
// RUN: not %{run} --kernel=blur --param=transpose:0=integer 2>&1 | FileCheck %s --check-prefix=FAR

__global__ void reduce(unsigned *Out) { *Out = 1; }
__global__ void reduce(float *Out) { *Out = 2; }

namespace image {
__global__ void blur(unsigned *Out) { *Out = 3; }
template <int N, typename T> __global__ void fill(T *Out) { *Out = N; }
template __global__ void fill<4>(int *);
template __global__ void fill<5>(int *);
namespace deep {
__device__ int Gain = 6;
__global__ void edge(int *Out) { *Out = Gain; }
} // namespace deep
} // namespace image
