// An exported function cannot make its callers' lanes meet, so its volatile
// accesses must be to its own memory.
// RUN: %clang_cuda -O2 -fgpu-rdc -S -DBODY='volatile int Own = X; return Own' %s -o %t.own.ptx
// RUN: ptx2spv --linkable --validate %t.own.ptx --emit=spirv-text | FileCheck %s --check-prefix=OWN
// OWN: LinkageAttributes "f" Export

// RUN: %clang_cuda -O2 -fgpu-rdc -S -DBODY='return *Words = Words[16] + 1' %s -o %t.ptx
// RUN: not ptx2spv --linkable %t.ptx -o %t.spv 2>&1 | FileCheck %s
// RUN: %clang_cuda -O2 -fgpu-rdc -S -DBODY='*Words = X; return Words[1]' %s -o %t.ptx
// RUN: not ptx2spv --linkable %t.ptx -o %t.spv 2>&1 | FileCheck %s
// Lanes that pass one address count once.
// RUN: %clang_cuda -O2 -fgpu-rdc -S -DBODY='return *Words += 1' %s -o %t.ptx
// RUN: not ptx2spv --linkable %t.ptx -o %t.spv 2>&1 | FileCheck %s
// The caller may just have written it.
// RUN: %clang_cuda -O2 -fgpu-rdc -S -DBODY='return *Words' %s -o %t.ptx
// RUN: not ptx2spv --linkable %t.ptx -o %t.spv 2>&1 | FileCheck %s
// CHECK: error: {{.*}}a function that may pass values between lanes through volatile memory cannot be exported

extern "C" __device__ int f(volatile int *Words, int X) { BODY; }
