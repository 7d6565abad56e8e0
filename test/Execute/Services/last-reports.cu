// A kernel reports failed assertions at its end, and each thread its own.
//
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = %{each-device-fails} ptx-run %t.ptx --block=64 'u32[64]' u32:3
// RUN: %{run} --kernel=plain | FileCheck %s
// RUN: %{run} --kernel=meets | FileCheck %s
// RUN: %{run} --kernel=meets --force-resumable | FileCheck %s

// Intel's runtime may still vectorise it.
// RUN: ptx2spv %t.ptx --abi=context --kernel=meets --emit=llvm \
// RUN:   | FileCheck %s --check-prefix=IR --implicit-check-not=vec_type_hint
// IR: call {{.*}} @__ptx2spv_post_assertion
// IR-NOT: call {{.*}} @__ptx2spv_post_assertion

extern "C" __device__ void __assertfail(const char *Text, const char *File,
                                        unsigned Line, const char *Function,
                                        unsigned long CharSize);
#define assert(X)                                                              \
  ((X) ? void() : (__assertfail(#X, __FILE__, __LINE__, "body", 1), __builtin_unreachable()))

template <bool Meets> __device__ static void body(unsigned *Out, unsigned Turns) {
  unsigned I = threadIdx.x;
  // CHECK-DAG: last-reports.cu:[[@LINE+1]]: body: block: [0,0,0], thread: [1,0,0] Assertion `I != 1` failed.
  assert(I != 1);
  Out[I] = 1;
#pragma nounroll
  for (unsigned Turn = 0; Turn != Turns; ++Turn) {
    if (Meets)
      __syncthreads();
    // CHECK-DAG: last-reports.cu:[[@LINE+3]]: body: block: [0,0,0], thread: [63,0,0] Assertion `I + Turn != 63` failed.
    // CHECK-DAG: last-reports.cu:[[@LINE+2]]: body: block: [0,0,0], thread: [62,0,0] Assertion
    // CHECK-DAG: last-reports.cu:[[@LINE+1]]: body: block: [0,0,0], thread: [61,0,0] Assertion
    assert(I + Turn != 63);
    ++Out[I];
  }
  // CHECK-DAG: arg0: 4 0{{( 4){59} 3 2 1$}}
  // CHECK-DAG: error: {{.*}}assertion
}

extern "C" __global__ void plain(unsigned *Out, unsigned Turns) { body<false>(Out, Turns); }
extern "C" __global__ void meets(unsigned *Out, unsigned Turns) { body<true>(Out, Turns); }

// The other block waits for this thread, until it sees the status.
// RUN: %{each-device-fails} ptx-run %t.ptx --kernel=waited_for --grid=2 --block=64 'u32[1]' | FileCheck %s --check-prefix=WAITED
// WAITED: block: [0,0,0], thread: [5,0,0] Assertion
extern "C" __global__ void waited_for(volatile unsigned *Flag) {
  assert(blockIdx.x || threadIdx.x != 5);
  if (!blockIdx.x && threadIdx.x == 5)
    *Flag = 1;
  while (!*Flag) {
  }
}
