; A NaN is corrected only where its bits show, and not with fast-math.
;
; RUN: %opt -passes=ptx2spv-visible-nans -S %s | FileCheck --implicit-check-not='fcmp uno' %s
; RUN: %opt -passes='ptx2spv-visible-nans<fast-math>' -S %s | not grep 'fcmp uno'

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @chain(
; CHECK: %root = call
; CHECK-NEXT: [[NAN:%.*]] = fcmp uno float %root, %root
; CHECK-NEXT: [[FIXED:%.*]] = select i1 [[NAN]], float 0x7FFFFFFFE0000000, float %root
; CHECK-NEXT: store float [[FIXED]]
; CHECK-NEXT: ret float [[FIXED]]
define float @chain(float %a, ptr %out) {
  %product = fmul float %a, %a
  %small = fcmp olt float %product, 1.0
  %chosen = select i1 %small, float %product, float %a
  %sum = call float asm "add.rz.f32 $0, $1, $2;", "=f,f,f"(float %chosen, float %product) "ptx-call"
  %root = call float @llvm.sqrt.f32(float %sum)
  store float %root, ptr %out
  ret float %root
}

; CHECK-LABEL: @accumulator(
; CHECK: done:
; CHECK: fcmp uno
define i32 @accumulator(float %term) {
entry:
  br label %loop
loop:
  %bits = phi i32 [ 0, %entry ], [ %next, %add ]
  %sum = bitcast i32 %bits to float
  %more = fcmp olt float %sum, 100.0
  br i1 %more, label %add, label %done
add:
  %added = fadd float %sum, %term
  %next = bitcast float %added to i32
  br label %loop
done:
  ret i32 %bits
}

; CHECK-LABEL: @signs(
; CHECK: fcmp uno double %sum, %sum
define double @signs(double %a) {
  %hidden = fneg double %a
  %sum = fadd double %hidden, 1.0
  %shown = fneg double %sum
  ret double %shown
}
