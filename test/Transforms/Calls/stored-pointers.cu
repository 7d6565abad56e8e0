// A kernel is marked unless each address comes from a parameter or a variable.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: ptx2spv --abi=context %t.ptx -o %t.spv --reflect=- | grep -E '^      "(name|stored_pointers)"' | FileCheck %s
// RUN: ptx2spv --abi=context %t.ll -o %t.spv --reflect=- | grep -E '^      "(name|stored_pointers)"' | FileCheck %s

extern "C" {
__device__ int printf(const char *, ...);
__device__ int Table[64];
static __device__ __attribute__((noinline)) int *next(int *At) { return At + 1; }

// CHECK:      "gathers"
// CHECK-NEXT: "walks"
// CHECK-NEXT: "keeps"
// CHECK-NEXT: "labels"
__global__ void gathers(int *Out, long *Indices) { *Out = Out[*Indices] + Table[Indices[1]]; }
__global__ void walks(int *At, int *Other, int Count) {
  for (int *P = Count & 1 ? At : Other; Count--; P = next(P))
    *P = Count;
}
__global__ void keeps(int **Out, int *At) { *Out = At; }
__global__ void labels(int X) { printf("%d %s\n", X, X ? "yes" : "no"); }

// CHECK-NEXT: "follows"
// CHECK-NEXT: "stored_pointers"
__global__ void follows(int **Rows, long I) { *next(Rows[0] + I) = 1; }

struct View {
  int *Data;
  long Size;
};
// CHECK-NEXT: "views"
// CHECK-NEXT: "stored_pointers"
__global__ void views(View V) { V.Data[threadIdx.x] = 1; }

// CHECK-NEXT: "cancels"
// CHECK-NEXT: "stored_pointers"
__global__ void cancels(char *A, char *B, long *Stored) { *A = *B; *(char *)(A - B + *Stored) = 1; }

// CHECK-NEXT: "names"
// CHECK-NEXT: "stored_pointers"
__global__ void names(char **Names) { printf("%s\n", *Names); }
}
