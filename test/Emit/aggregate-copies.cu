// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: ptx2spv --validate --emit=spirv-text %t.ll -o - | FileCheck %s

struct Record {
  int Fields[40];
};

// CHECK: OpCopyMemorySized {{%.*}} {{%.*}} %ulong_160 Aligned 4
extern "C" __global__ void k(Record *To, const Record *From) {
  To[threadIdx.x] = From[threadIdx.x];
}
