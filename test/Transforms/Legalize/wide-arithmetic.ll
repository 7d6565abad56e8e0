; RUN: %opt -passes=ptx2spv-wide-arithmetic -S %s | FileCheck %s --implicit-check-not='udiv i128'

; CHECK-LABEL: @wide(
; CHECK: udiv-do-while:
; CHECK: uitofp i64 {{.*}} to double
; CHECK: __spirv_ocl_ldexp
define double @wide(i128 %a, i128 %b) {
  %quotient = udiv i128 %a, %b
  %r = uitofp i128 %quotient to double
  ret double %r
}

; CHECK-LABEL: @one_word(
; CHECK-NEXT: udiv i48 %a, %b
define i48 @one_word(i48 %a, i48 %b) {
  %r = udiv i48 %a, %b
  ret i48 %r
}
