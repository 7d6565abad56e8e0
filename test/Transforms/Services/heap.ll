; RUN: split-file %s %t
; RUN: %opt -passes='ptx2spv-heap<heap-size=1030>' -S %t/calls.ll | FileCheck %s
; RUN: not %opt -passes='ptx2spv-heap<linkable>' -disable-output %t/calls.ll 2>&1 | FileCheck %s --check-prefix=LINKABLE
; RUN: not %opt -passes='ptx2spv-heap<heap-size=40000000000>' -disable-output %t/calls.ll 2>&1 | FileCheck %s --check-prefix=HUGE
; RUN: not %opt -passes=ptx2spv-heap -disable-output %t/mistyped.ll 2>&1 | FileCheck %s --check-prefix=MISTYPED

;--- calls.ll
; LINKABLE: error: {{.*}}'malloc' needs the whole program's heap
; HUGE: error: {{.*}}the heap cannot be larger than 34359738368 bytes
; CHECK: @__ptx2spv_heap = internal addrspace(1) global [64 x [16 x i8]] zeroinitializer
declare ptr @malloc(i64)

; A program's own function of that name is left alone.
define void @free(ptr %p) {
  ret void
}

; CHECK: call i64 @__ptx2spv_malloc({{.*}}, i32 64, i64 8)
; CHECK: call void @free(
define void @f() {
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p)
  ret void
}

;--- mistyped.ll
; MISTYPED: error: {{.*}}'malloc' is not declared as CUDA declares it
declare ptr @malloc(float)
define void @f() {
  call ptr @malloc(float 1.0)
  ret void
}
