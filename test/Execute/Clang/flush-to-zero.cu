// RUN: %{every-way} %clang_cuda -fgpu-flush-denormals-to-zero %s -- %{device} 'f32[5]' \
// RUN:   f32:1e-40 f32:2e-38 | FileCheck %s
// CHECK: arg0: 0 0 1 0 1.99999e-40{{$}}

extern "C" __global__ void flush(float *Out, float Denormal, float Small) {
  Out[0] = Denormal * 1e10F;
  Out[1] = Small / 4;
  Out[2] = Denormal == 0;
  Out[3] = double(Denormal) * 1e30;
  // An instruction that is named keeps its own meaning.
  Out[4] = __nvvm_add_rn_f(Denormal, Denormal);
}
