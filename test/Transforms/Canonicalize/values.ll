; RUN: %opt -passes=ptx2spv-kernel-parameters -S %s | FileCheck %s --check-prefix=PARAMETERS
; RUN: %opt -passes=ptx2spv-promote-variables -S %s | FileCheck %s --check-prefix=PROMOTE
; RUN: %opt -passes=ptx2spv-scalarize -S %s | FileCheck %s --check-prefix=SCALARIZE
; RUN: %opt -passes=ptx2spv-kernel-parameters,ptx2spv-halves -S %s | FileCheck %s --check-prefix=HALVES
; RUN: %opt -passes=ptx2spv-flush-to-zero -S %s | FileCheck %s --check-prefix=FLUSH
; RUN: %opt -passes=ptx2spv-inline-ptx -S %s | FileCheck %s --check-prefix=INLINE

target triple = "nvptx64-nvidia-cuda"

; PARAMETERS: @kernel(i8 %b, i16 %h, ptr byval([16 x i8]) align 16 %v, ptr byval([16 x i8]) align 8 %s, float %f)
define ptx_kernel void @kernel(i1 %b, half %h, <3 x float> %v, { ptr, i8 } %s, float %f) {
  ret void
}

; PROMOTE-LABEL: @variable(
; PROMOTE-NEXT: ret i32 %x
define i32 @variable(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %r = load i32, ptr %slot
  ret i32 %r
}

; SCALARIZE-LABEL: @vector(
; SCALARIZE: load <2 x float>
; SCALARIZE-COUNT-2: fdiv float
define <2 x float> @vector(ptr %p) {
  %v = load <2 x float>, ptr %p
  %r = fdiv <2 x float> %v, %v
  ret <2 x float> %r
}

; HALVES: define i16 @halves(i16 %0, i16 %1)
; HALVES-NEXT: asm "fma.rn.f16 {{.*}}(i16 %0, i16 15360, i16 %0)
; HALVES-NEXT: asm "cvt.f32.f16
; HALVES-NEXT: asm "cvt.rn.bf16.f32
; HALVES-NEXT: asm "sub.rn.bf16
define bfloat @halves(half %h, bfloat %b) {
  %product = fmul contract half %h, 1.0
  %sum = fadd contract half %product, %h
  %wide = fpext half %sum to float
  %coarse = fptrunc float %wide to bfloat
  %r = fsub bfloat %coarse, %b
  ret bfloat %r
}

; FLUSH-LABEL: @flushing(
; FLUSH-NEXT: asm "add.rn.ftz.f32
; FLUSH-NEXT: asm "setp.ltu.ftz.f32
define i1 @flushing(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %sum = fadd float %x, %x
  %r = fcmp ult float %sum, %x
  ret i1 %r
}

; INLINE-LABEL: @inline(
; INLINE: xor i32 %x, 5
define i32 @inline(i32 %x) {
  %r = call i32 asm "xor.b32 $0, $1, 5;", "=r,r"(i32 %x)
  ret i32 %r
}
