; RUN: %opt -passes=ptx2spv-integers -S %s | FileCheck %s --implicit-check-not=i128

; CHECK-LABEL: @unsigned_high(
; CHECK-NEXT: [[HIGH:%.*]] = call spir_func i64 @_Z20__spirv_ocl_u_mul_hill(i64 %a, i64 %b)
; CHECK-NEXT: ret i64 [[HIGH]]
define i64 @unsigned_high(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

; CHECK-LABEL: @signed_high(
; CHECK-NEXT: [[HIGH:%.*]] = call spir_func i64 @_Z20__spirv_ocl_s_mul_hill(i64 %a, i64 -3)
; CHECK-NEXT: ret i64 [[HIGH]]
define i64 @signed_high(i64 %a) {
  %x = sext i64 %a to i128
  %product = mul i128 %x, -3
  %high = lshr i128 %product, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

; CHECK-LABEL: define { i64, i64 } @memory(ptr %0, i64 %1)
; CHECK: store i16 {{.*}}, align 4
; CHECK: store i8 {{.*}}, align 2
; CHECK: load volatile <2 x i64>, ptr %0, align 16
define i128 @memory(ptr %p, i24 %x) {
  store i24 %x, ptr %p, align 4
  %r = load volatile i128, ptr %p, align 16
  ret i128 %r
}
