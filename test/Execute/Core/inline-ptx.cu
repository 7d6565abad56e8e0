// Inline PTX gives the same answers by way of PTX and by way of IR.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.O2.ll
// RUN: %clang_cuda -O0 -S -emit-llvm %s -o %t.O0.ll
// DEFINE: %{values} = 'u32[9]:0xffffffff,5,4'
// RUN: %{each-device} ptx-run %t.ptx %{values} | FileCheck %s
// RUN: %{each-device} ptx-run %t.O2.ll %{values} | FileCheck %s
// RUN: %{each-device} ptx-run %t.O0.ll %{values} | FileCheck %s
// CHECK: arg0: 4 10 10 15 4 1084227584 7 40 0{{$}}

/// 1 + 2 + ... + N, with a label and registers of its own.
static __device__ unsigned triangle(unsigned N) {
  unsigned Sum = 0;
  asm("{ .reg .pred more; .reg .u32 n;\n"
      "  mov.u32 n, %1;\n"
      "AGAIN:\n"
      "  add.u32 %0, %0, n;\n"
      "  sub.u32 n, n, 1;\n"
      "  setp.ne.u32 more, n, 0;\n"
      "  @more bra AGAIN; }"
      : "+r"(Sum)
      : "r"(N));
  return Sum;
}

extern "C" __global__ void k(unsigned *Data) {
  unsigned Ones = Data[0];
  unsigned Five = Data[1];
  unsigned Four = Data[2];

  // The carry flag crosses statements.
  unsigned Low = 0;
  unsigned High = 0;
  asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(Low) : "r"(Ones), "r"(Five));
  asm volatile("addc.u32 %0, %1, %2;" : "=r"(High) : "r"(Five), "r"(Four));
  Data[0] = Low;
  Data[1] = High;

  Data[2] = triangle(Four);
  Data[3] = triangle(Five);

  // So does a declaration.
  asm volatile("{ .reg .pred less;");
  asm volatile("setp.lt.u32 less, %0, %1;" ::"r"(Four), "r"(Five));
  asm volatile("selp.u32 %0, %1, %2, less; }"
               : "=r"(Low)
               : "r"(Four), "r"(Five));
  Data[4] = Low;

  float Converted = 0;
  unsigned short Half = 0;
  asm("cvt.rn.f32.u32 %0, %2; cvt.u16.u32 %1, %2;"
      : "=f"(Converted), "=h"(Half)
      : "r"(Five));
  asm volatile("st.f32 [%0+20], %1;" ::"l"(Data), "f"(Converted) : "memory");
  Data[6] = Half + 2;
  asm("shl.b32 %0, %1, %2;" : "=r"(Data[7]) : "r"(Five), "n"(3));
  asm("mov.u32 %0, %%tid.x;" : "=r"(Data[8]));
}
