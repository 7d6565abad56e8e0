; RUN: %opt -passes=ptx2spv-instructions -S %s | FileCheck %s
; RUN: %opt -passes=ptx2spv-contract -S %s | FileCheck %s --check-prefix=CONTRACT

; CHECK-LABEL: @annotations(
; CHECK-NEXT: %x = load i32, ptr %p, align 4, !nontemporal !{{[0-9]+$}}
; CHECK-NEXT: %r = add i32 %x, 0{{$}}
define i32 @annotations(ptr %p) {
  %x = load i32, ptr %p, !nontemporal !{i32 1}, !range !{i32 0, i32 8}
  %any = freeze i32 poison
  %r = add nsw nuw i32 %x, %any
  ret i32 %r
}

; CHECK-LABEL: @undefined_lanes(
; CHECK-NEXT: %all = insertelement <2 x i32> zeroinitializer, i32 %x, i32 1
; CHECK-NEXT: %some = add <2 x i32> %all, <i32 0, i32 5>
define <2 x i32> @undefined_lanes(i32 %x) {
  %all = insertelement <2 x i32> <i32 undef, i32 poison>, i32 %x, i32 1
  %some = add <2 x i32> %all, <i32 poison, i32 5>
  ret <2 x i32> %some
}

; CHECK-LABEL: @booleans(
; CHECK-NEXT: [[WIDE:%.*]] = sext i1 %b to i32
; CHECK-NEXT: sitofp i32 [[WIDE]] to float
define float @booleans(i1 %b) {
  %r = sitofp i1 %b to float
  ret float %r
}

; CHECK-LABEL: @products(
; CHECK-NEXT: %p = fmul float %a, %b
; CONTRACT-LABEL: @products(
; CONTRACT-NEXT: [[MINUS:%.*]] = fneg float %a
; CONTRACT-NEXT: [[FUSED:%.*]] = call float @llvm.fma.f32(float [[MINUS]], float %b, float %c)
; CONTRACT-NEXT: %rounded = fmul float [[FUSED]], %b
; CONTRACT-NEXT: fadd contract float %rounded, %c
define float @products(float %a, float %b, float %c) {
  %p = fmul fast float %a, %b
  %difference = fsub contract float %c, %p
  %rounded = fmul float %difference, %b
  %r = fadd contract float %rounded, %c
  ret float %r
}
