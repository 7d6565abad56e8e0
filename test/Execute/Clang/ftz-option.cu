// --ftz reaches all arithmetic, NVVM's intrinsics included, and __nvvm_reflect.
//
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.ll
// RUN: %{each-device} ptx-run %t.ll --ftz 'f32[4]' f32:-1e-40 | FileCheck %s
// CHECK: arg0: -0 -0 1 1{{$}}

extern "C" __device__ int reflect(const char *) asm("__nvvm_reflect");

extern "C" __global__ void flush(float *Out, float Denormal) {
  Out[0] = Denormal * 1e10F;
  Out[1] = __nvvm_add_rz_f(Denormal, Denormal);
  Out[2] = Denormal == 0;
  Out[3] = reflect("__CUDA_FTZ");
}
