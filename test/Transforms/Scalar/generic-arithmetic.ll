; RUN: %opt -passes=ptx2spv-scalarize,ptx2spv-generic-arithmetic -S %s | FileCheck %s
; RUN: %opt -passes='ptx2spv-generic-arithmetic<fast-math>' -S %s | FileCheck --check-prefix=FAST %s
;
; A division that is guarded already is left alone.
; RUN: %opt -passes=ptx2spv-scalarize,ptx2spv-generic-arithmetic,ptx2spv-generic-arithmetic -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @floats(
; CHECK-NEXT: call float @__ptx2spv_div_rn_f32(float %a, float %b)
; CHECK-NEXT: call float @__ptx2spv_sqrt_rn_f32(
; CHECK-NEXT: fmul float %{{.*}}, 2.500000e-01
; CHECK-NEXT: fdiv afn float
; CHECK-NEXT: fdiv double
; FAST-NOT: _rn_f32
; FAST: fdiv float %a, %b
; FAST-NEXT: call float @llvm.sqrt.f32(
define double @floats(float %a, float %b, double %c) {
  %quotient = fdiv float %a, %b
  %root = call float @llvm.sqrt.f32(float %quotient)
  %quarter = fdiv float %root, 4.0
  %rough = fdiv afn float %quarter, %b
  %wide = fdiv double 1.0, %c
  ret double %wide
}

; CHECK-LABEL: @integers(
; CHECK-NEXT: sdiv i32 %a, 10
; CHECK-NEXT: icmp eq i32 %b, 0
; CHECK-COUNT-2: select
; CHECK-NEXT: ret
; FAST-LABEL: @integers(
; FAST: icmp eq i32 %b, 0
define i32 @integers(i32 %a, i32 %b) {
  %tenth = sdiv i32 %a, 10
  %any = sdiv i32 %tenth, %b
  ret i32 %any
}

; CHECK-LABEL: @lanes(
; CHECK-COUNT-2: call i32 @__ptx2spv_to_s32_f32(
; CHECK-NOT: fptosi
define <2 x i32> @lanes(<2 x float> %v) {
  %whole = fptosi <2 x float> %v to <2 x i32>
  ret <2 x i32> %whole
}
