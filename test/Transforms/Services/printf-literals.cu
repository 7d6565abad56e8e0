// OpenCL's `%s` takes only a literal, so each case is a call of its own.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: ptx2spv %t.ptx --kernel=few --emit=llvm -o %t.ll --reflect=- | FileCheck %s --check-prefix=FEW
// RUN: FileCheck %s --implicit-check-not='select i1 {{.*}}addrspace(2)' --implicit-check-not='call {{.*}}printf' < %t.ll
// CHECK-COUNT-8: call {{.*}}printf
// FEW-NOT: printf-strings

// RUN: ptx2spv %t.ptx --kernel=many -o %t.spv --reflect=- | FileCheck %s --check-prefix=MANY
// MANY:      "printf-strings"
// MANY-NEXT: ],
// MANY-NEXT: "kernels"

extern "C" {
__device__ int printf(const char *, ...);
__global__ void few(int X, void *P, double D) { printf("%s %p %f\n", X ? "yes" : "no", P, D); }
__global__ void many(void *P) { printf("%p %p %p %p %p\n", P, P, P, P, P); }
}
