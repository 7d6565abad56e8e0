// Intel's runtime leaves a kernel unvectorised if it claims to use vectors,
// which makes a resumable one faster. Tests are not timed, so this checks the
// claim.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// Another quirk makes the same claim for most resumable kernels.
// DEFINE: %{lower} = ptx2spv %t.ptx --force-resumable --no-quirk=missed-joins --emit=llvm
// RUN: %{lower} --driver=intel-cpu | FileCheck %s
// RUN: %{lower} --driver=pocl | not grep vec_type_hint
// CHECK: define {{.*}} @meet({{.*}} !vec_type_hint

extern "C" __global__ void meet(unsigned *Out) {
  Out[threadIdx.x] = 1;
  __syncthreads();
}
