// 16-bit floats as parameters, in structs and vectors, and across calls.
// RUN: %{every-way} %{clang_cuda sm_90} %s -- %{device} 'f32[12]' 'u16[2]' f16:1.5 \
// RUN:   f32:0.1 | FileCheck %s
// CHECK:      arg0: 0.099975586 1.5996094 0.06665039 -1.5 2048 1
// CHECK-SAME: 0.100097656 0.15039062 256 2.25 0.009994507 1.5{{$}}
// CHECK-NEXT: arg1: 15872 11878{{$}}

typedef _Float16 Pair __attribute__((ext_vector_type(2)));

struct Sample {
  bool IsSet;
  _Float16 Value;
};

__device__ __attribute__((noinline)) Sample larger(_Float16 A, _Float16 B) {
  return {A > B, A > B ? A : B};
}

extern "C" __global__ void halves(float *Out, Pair *Stored, _Float16 H,
                                  float X) {
  _Float16 Tenth = X;
  Out[0] = Tenth;
  Out[1] = H + Tenth;
  Out[2] = Tenth / H;
  Out[3] = -H;
  Out[4] = _Float16(2048 + int(H));
  Out[5] = larger(H, Tenth).IsSet;

  __bf16 Coarse = X;
  Out[6] = Coarse;
  Out[7] = __bf16(Coarse * __bf16(float(H)));
  Out[8] = __bf16(256 + int(H));

  Pair Both = {H, Tenth};
  *Stored = Both;
  Both *= Both;
  Out[9] = Both.x;
  Out[10] = Both.y;
  Out[11] = larger(Tenth, H).Value;
}
