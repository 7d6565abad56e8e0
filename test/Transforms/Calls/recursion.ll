; RUN: split-file %s %t
; RUN: %opt -passes=ptx2spv-recursion -S %t/cycle.ll | FileCheck %s
; RUN: %opt -passes='ptx2spv-recursion,ptx2spv-stack<stack-size=100>' -S %t/cycle.ll | FileCheck %s --check-prefix=STACK
; RUN: not %opt -passes=ptx2spv-recursion -disable-output %t/variadic.ll 2>&1 | FileCheck %s --check-prefix=VARIADIC

;--- cycle.ll
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

; The frame has 20 bytes to return by, %n, and %kept. %less is not live across the call.
; CHECK-LABEL: define internal i32 @sum(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    alloca [28 x i8], align 8
; CHECK:         call void @__ptx2spv_recursion.sum(i32 1,
define internal i32 @sum(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i32 0
step:
  %kept = mul i32 %n, %n
  %less = sub i32 %n, 1
  %inner = call i32 @sum(i32 %less)
  %a = add i32 %inner, %kept
  %b = add i32 %a, %n
  ret i32 %b
}

; One stack serves all calls of a kernel, and a kernel that needs none has none.
; STACK-LABEL: define ptx_kernel void @twice()
; STACK-NEXT:    %stack = alloca [100 x i8], align 16
; STACK-NEXT:    [[BASE:%.*]] = addrspacecast ptr %stack to ptr addrspace(5)
; STACK-NEXT:    call i32 @sum(i32 1, ptr addrspace(5) [[BASE]], i64 100)
; STACK-NEXT:    call i32 @sum(i32 2, ptr addrspace(5) [[BASE]], i64 100)
define ptx_kernel void @twice() {
  call i32 @sum(i32 1)
  call i32 @sum(i32 2)
  ret void
}
; STACK-LABEL: define ptx_kernel void @never()
; STACK-NEXT:    ret void
define ptx_kernel void @never() {
  ret void
}

; A cycle that nothing calls, and that never returns, is removed as well.
; CHECK-NOT: @forever(
define internal void @forever() {
  call void @forever()
  unreachable
}

; CHECK-LABEL: define internal void @__ptx2spv_recursion.sum(
; CHECK-NOT:     @sum(

;--- variadic.ll
; VARIADIC: error: {{.*}}recursive variadic functions are not supported
define void @f(...) {
  call void (...) @f()
  ret void
}
