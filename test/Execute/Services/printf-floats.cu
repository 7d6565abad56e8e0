// A float that is only printed needs no f64, although C passes it as a double.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// DEFINE: %{values} = --block=8 'f32[8]:1.5,-0,0x1,0x807fffff,0x00800000,0x7f7fffff,-inf,nan'
// RUN: %{each-device-sorted} ptx-run %t.ptx %{values} --out-dir=%t.out | FileCheck %s --match-full-lines
// RUN: ptx-run %{device} %t.ll %{values} | sort | FileCheck %s --match-full-lines
// RUN: %if mesa-llvmpipe %{ env RUSTICL_FEATURES= %{mesa} llvmpipe ptx-run %t.ptx %{values} | sort | FileCheck %s --match-full-lines %}
// CHECK:      0: 0x1.8p+0 0.25
// CHECK-NEXT: 1: -0x0p+0 0.25
// CHECK-NEXT: 2: 0x1p-149 0.25
// CHECK-NEXT: 3: -0x1.fffffcp-127 0.25
// CHECK-NEXT: 4: 0x1p-126 0.25
// CHECK-NEXT: 5: 0x1.fffffep+127 0.25
// CHECK-NEXT: 6: -inf 0.25
// CHECK-NEXT: 7: nan 0.25

// RUN: ptx-run %{device} %t.ptx %{values} --ftz | sort | FileCheck %s --check-prefix=FTZ
// FTZ: 2: 0x0p+0
// FTZ: 3: -0x0p+0
// FTZ: 4: 0x1p-126

// DEFINE: %{needs-no-f64} = --abi=context -o %t.spv --reflect=- | FileCheck %s --check-prefix=JSON --implicit-check-not=f64
// RUN: ptx2spv %t.ptx %{needs-no-f64}
// RUN: ptx2spv %t.ptx --ftz -O0 %{needs-no-f64}
// RUN: ptx2spv %t.ll %{needs-no-f64}
// JSON: "requires"

extern "C" __device__ int printf(const char *, ...);

extern "C" __global__ void show(const float *Numbers) {
  printf("%u: %a %g\n", threadIdx.x, Numbers[threadIdx.x], 0.25);
}
