// A failed assertion says what and where, and stops only its own thread.
//
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: %{each-device-fails} ptx-run %t.ll --grid=1,2 --block=4 'u32[8]' | FileCheck %s
// RUN: %{each-device-fails} ptx-run --abi=plain %t.ll --grid=1,2 --block=4 'u32[8]' | FileCheck %s
// RUN: %{each-device-fails} ptx-run %t.ll --grid=1,2 --block=4 --fixed-block=4 --max-work-group=2 'u32[8]' | FileCheck %s
// RUN: %clang_cuda -O0 -S %s -o %t.ptx
// RUN: not ptx-run %{device} %t.ptx --grid=1,2 --block=4 'u32[8]' 2>&1 | FileCheck %s

extern "C" __device__ void __assertfail(const char *Text, const char *File,
                                        unsigned Line, const char *Function,
                                        unsigned long CharSize);

// As in CUDA's headers, the strings pass through a function.
__device__ void fail(const char *Text, const char *File, unsigned Line,
                     const char *Function) {
  __assertfail(Text, File, Line, Function, 1);
}
#define assert(X) ((X) ? void() : fail(#X, __FILE__, __LINE__, __PRETTY_FUNCTION__))

extern "C" __global__ void test(unsigned *Out) {
  unsigned I = blockIdx.y * 4 + threadIdx.x;
  // CHECK-DAG: assert.cu:[[@LINE+1]]: void test(unsigned int *): block: [0,1,0], thread: [2,0,0] Assertion `I % 7 != 6` failed.
  assert(I % 7 != 6);
  __syncthreads();
  // CHECK-DAG: arg0: 1 1 1 1 1 1 0 1{{$}}
  // CHECK-DAG: error: {{.*}}assertion
  Out[I] = 1;
}
