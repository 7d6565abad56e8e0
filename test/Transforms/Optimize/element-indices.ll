; RUN: %opt -passes=ptx2spv-element-indices -S %s | FileCheck %s
; RUN: %opt -passes='ptx2spv-element-indices<O0>' -S %s \
; RUN:   | FileCheck %s --check-prefix=O0 --implicit-check-not='getelementptr float'

declare spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32)

; CHECK-LABEL: @scaled(
; CHECK-NEXT: [[P:%.*]] = getelementptr float, ptr addrspace(1) %a, i64 %i
; CHECK-NEXT: getelementptr float, ptr addrspace(1) [[P]], i64 -2
; At -O0 only constant offsets become indices.
; O0-LABEL: @scaled(
; O0: %p = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
; O0-NEXT: getelementptr float, ptr addrspace(1) %p, i64 -2
define float @scaled(ptr addrspace(1) %a, i64 %i) {
  %bytes = mul i64 %i, 4
  %p = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  %q = getelementptr i8, ptr addrspace(1) %p, i64 -8
  %x = load float, ptr addrspace(1) %q
  ret float %x
}

; CHECK-LABEL: @between_elements(
; CHECK-NOT: getelementptr float
define float @between_elements(ptr addrspace(1) %a, i64 %i) {
  %bytes = shl i64 %i, 1
  %p = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  %q = getelementptr i8, ptr addrspace(1) %p, i64 2
  %x = load float, ptr addrspace(1) %q
  ret float %x
}

; CHECK-LABEL: @thread(
; CHECK: [[REST:%.*]] = shl i32 %row, 2
; CHECK: [[ROW:%.*]] = getelementptr i8, ptr addrspace(3) %block, i32 [[REST]]
; CHECK: getelementptr float, ptr addrspace(3) [[ROW]], i64 %id
define float @thread(ptr addrspace(3) %block, i32 %row) {
  %id = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %tid = trunc i64 %id to i32
  %i = add i32 %row, %tid
  %bytes = shl i32 %i, 2
  %p = getelementptr i8, ptr addrspace(3) %block, i32 %bytes
  %x = load float, ptr addrspace(3) %p
  ret float %x
}

; The shift may drop bits of %i.
; CHECK-LABEL: @may_wrap(
; CHECK-NOT: getelementptr float
define float @may_wrap(ptr addrspace(3) %block, i32 %i) {
  %bytes = shl i32 %i, 2
  %p = getelementptr i8, ptr addrspace(3) %block, i32 %bytes
  %x = load float, ptr addrspace(3) %p
  ret float %x
}

; Three uses of one base as floats share a cast.
; CHECK-LABEL: @fields(
; CHECK-NEXT: %base = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
; CHECK-NEXT: [[FLOATS:%.*]] = getelementptr float, ptr addrspace(1) %base, i64 0
; CHECK-NEXT: getelementptr float, ptr addrspace(1) [[FLOATS]], i64 1
; CHECK-NEXT: getelementptr float, ptr addrspace(1) [[FLOATS]], i64 2
; CHECK-NEXT: getelementptr float, ptr addrspace(1) [[FLOATS]], i64 3
; O0-LABEL: @fields(
; O0: [[FLOATS:%.*]] = getelementptr float, ptr addrspace(1) %base, i64 0
; O0-COUNT-3: getelementptr float, ptr addrspace(1) [[FLOATS]],
define void @fields(ptr addrspace(1) %a, i64 %bytes) {
  %base = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  %p = getelementptr i8, ptr addrspace(1) %base, i64 4
  %q = getelementptr i8, ptr addrspace(1) %base, i64 8
  %r = getelementptr i8, ptr addrspace(1) %base, i64 12
  store float 1.0, ptr addrspace(1) %p
  store float 2.0, ptr addrspace(1) %q
  store float 3.0, ptr addrspace(1) %r
  ret void
}
