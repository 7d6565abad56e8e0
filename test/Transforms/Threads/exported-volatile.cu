// An exported function cannot make its callers' lanes meet.
// RUN: %clang_cuda -O2 -fgpu-rdc -S -DOTHER=0 %s -o %t.own.ptx
// RUN: ptx2spv --linkable --validate %t.own.ptx --emit=spirv-text | FileCheck %s --check-prefix=OWN
// OWN: LinkageAttributes "add" Export
// RUN: %clang_cuda -O2 -fgpu-rdc -S -DOTHER=16 %s -o %t.ptx
// RUN: not ptx2spv --linkable %t.ptx -o %t.spv 2>&1 | FileCheck %s
// CHECK: error: {{.*}}a function that may pass values between lanes through volatile memory cannot be exported

extern "C" __device__ void add(volatile int *Own) { *Own = Own[OTHER] + 1; }
