// The checker in a whole program: its errors, each kind of memory, and the exit
// status.
//
// REQUIRES: device
// RUN: ptx-cc -lineinfo %s -o %t -lcuda
// DEFINE: %{run} = ptx-exec %{device} --check %t
// RUN: %{run} right 2>&1 | count 0
// RUN: not %{run} freed 2>&1 | FileCheck %s --check-prefixes=CHECK,FREED
// RUN: not %{run} freed-in-stream 2>&1 | FileCheck %s --check-prefixes=CHECK,FREED
// RUN: not %{run} host 2>&1 | FileCheck %s --check-prefixes=CHECK,HOST
// RUN: not %{run} unregistered 2>&1 | FileCheck %s --check-prefixes=CHECK,FREED
// RUN: not %{run} misaligned 2>&1 | FileCheck %s --check-prefixes=CHECK,MISALIGNED
// RUN: not %{run} other-stream 2>&1 | FileCheck %s --check-prefixes=CHECK,MISALIGNED
// RUN: not %{run} large 2>&1 | FileCheck %s --check-prefixes=CHECK,LARGE
// RUN: not %{run} inside 2>&1 | FileCheck %s --check-prefixes=CHECK,INSIDE
// RUN: not %{run} stored 2>&1 | FileCheck %s --check-prefix=STORED
// RUN: not %{run} unasked 2>&1 | FileCheck %s --check-prefix=UNASKED
// RUN: not ptx-exec --check=leaks %t 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unknown check 'leaks'; the checks are memory, races

#include "Inputs/expect.h"
#include <string>

// CHECK: checks.cu:[[@LINE+8]]: error:
// LARGE-SAME: 4-byte store at byte 0 of a 268,435,712-byte allocation that was freed
// FREED-SAME: 4-byte store at byte 0 of a 256-byte allocation that was freed
// HOST-SAME: 4-byte store in the host's memory
// MISALIGNED-SAME: misaligned 4-byte store at byte 2 of a 256-byte allocation
// INSIDE-SAME: 4-byte store just past the end of a 256-byte allocation
// UNASKED: checks.cu:[[@LINE+2]]: error: 4-byte store just past the end
__global__ void fill(int *Data, int First) {
  Data[First + int(threadIdx.x)] = threadIdx.x;
}
// CHECK-NOT: checks.cu:{{.*}} error
// CHECK: error 7{{00|16}}, and then it stays

struct View {
  int Count;
  int *Data;
};

// STORED: checks.cu:[[@LINE+4]]: error: 4-byte atomic operation just past the end of a 256-byte allocation
// STORED-NEXT: in kernel count(View)
// STORED: byte 8 of parameter 0 points to that memory
__global__ void count(View V) {
  __nvvm_atom_add_gen_i(&V.Data[V.Count], 1);
}

__device__ int Variable[64];

static int *allocate() {
  int *Data;
  OK(cudaMalloc(&Data, 256));
  return Data;
}

static void useEachKind() {
  int *Data = allocate(), *Other = allocate();
  alignas(4) static char Registered[260];
  fill<<<1, 64>>>(Data, 0);
  fill<<<1, 64>>>(Data + 64, -64);
  // It points into one allocation, and is meant for the other.
  fill<<<1, 64>>>(Other + 1, Data - Other - 1);
  // Work that is queued may use what is freed after it.
  OK(cudaMallocAsync(&Data, 256, nullptr));
  count<<<1, 64>>>({63, Data});
  OK(cudaFreeAsync(Data, nullptr));
  OK(cudaMallocManaged(&Data, 256));
  count<<<1, 64>>>({63, Data});
  OK(cudaMallocHost(&Data, 256));
  count<<<1, 64>>>({63, Data});
  OK(cudaHostRegister(Registered + 4, 256, 0));
  fill<<<1, 64>>>((int *)(Registered + 4), 0);
  OK(cudaGetSymbolAddress((void **)&Data, Variable));
  fill<<<1, 64>>>(Data, 0);
  OK(cudaDeviceSynchronize());
  EXPECT(Registered[256] == 63);
}

int main(int, char **Argv) {
  std::string Case = Argv[1];
  static int OnHost[64];
  int *Data = allocate();
  if (Case == "right") {
    useEachKind();
    return 0;
  }
  if (Case == "unasked") {
    fill<<<1, 64>>>(Data, 1);
    return 0;
  }
  if (Case == "freed") {
    OK(cudaFree(Data));
    allocate();
  } else if (Case == "freed-in-stream") {
    int *Next;
    OK(cudaFreeAsync(Data, nullptr));
    OK(cudaMallocAsync(&Next, 256, nullptr));
  } else if (Case == "unregistered") {
    OK(cudaHostRegister(Data = OnHost, 256, 0));
    OK(cudaHostUnregister(Data));
  } else if (Case == "host") {
    Data = OnHost;
  } else if (Case == "misaligned") {
    Data = (int *)((char *)Data + 2);
  } else if (Case == "other-stream") {
    // The first stream is asked first, and has nothing to report.
    cudaStream_t Right, Wrong;
    OK(cudaStreamCreate(&Right));
    OK(cudaStreamCreate(&Wrong));
    fill<<<1, 32, 0, Right>>>(Data, 0);
    fill<<<1, 32, 0, Wrong>>>((int *)((char *)Data + 2), 0);
    Case = "misaligned";
  } else if (Case == "large") {
    int *Next;
    OK(cudaMalloc(&Data, (256 << 20) + 256));
    OK(cudaFree(Data));
    OK(cudaMalloc(&Next, (256 << 20) + 256));
  } else if (Case == "inside") {
    Data += 33;
  } else {
    count<<<1, 1>>>({64, Data});
  }
  // The second has nothing new to say.
  fill<<<1, 32>>>(Data, 0);
  fill<<<1, 32>>>(Data, 0);
  cudaError_t Error = cudaDeviceSynchronize();
  EXPECT(Error == (Case == "misaligned" ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress));
  EXPECT(cudaMalloc(&Data, 4) == Error && OnHost[1] == 0);
  fprintf(stderr, "error %d, and then it stays\n", Error);
}
