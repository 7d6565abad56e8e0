; RUN: %opt -passes=ptx2spv-explicit-spaces -S %s | FileCheck %s

@g = addrspace(1) global [2 x i32] zeroinitializer

; An expression is computed once, where it dominates the phi's edges too.
; CHECK-LABEL: @constants(
; CHECK-NEXT: entry:
; CHECK-NEXT: [[CAST:%.*]] = addrspacecast ptr addrspace(1) @g to ptr
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr i8, ptr [[CAST]], i64 4
; CHECK-NEXT: [[PAIR:%.*]] = insertvalue { ptr, i32 } poison, ptr [[CAST]], 0
; CHECK: phi ptr [ [[SECOND]], %entry ], [ [[SECOND]], %entry ]
define { ptr, i32 } @constants(i1 %c) {
entry:
  br i1 %c, label %next, label %next
next:
  %p = phi ptr [ getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @g to ptr), i64 4), %entry ],
               [ getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @g to ptr), i64 4), %entry ]
  ret { ptr, i32 } { ptr addrspacecast (ptr addrspace(1) @g to ptr), i32 1 }
}

; CHECK: define void @callee(ptr addrspace(5) byval(i64) align 8 %s)
define void @callee(ptr byval(i64) align 8 %s) {
  ret void
}

; CHECK: @caller(ptr addrspace(101) byval(i64) %own, ptr %elsewhere)
; CHECK-NEXT: [[COPY:%.*]] = alloca i64, align 8, addrspace(5)
; CHECK-NEXT: %object = alloca i64, align 8, addrspace(5)
; CHECK-NOT: memcpy
; CHECK: call void @callee(ptr addrspace(5) byval(i64) align 8 %object)
; CHECK-NEXT: call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) align 8 [[COPY]], ptr align 8 %elsewhere, i64 8,
; CHECK-NEXT: call void @callee(ptr addrspace(5) byval(i64) align 8 [[COPY]])
define ptx_kernel void @caller(ptr byval(i64) %own, ptr %elsewhere) {
  %object = alloca i64, align 8
  call void @callee(ptr byval(i64) align 8 %object)
  call void @callee(ptr byval(i64) align 8 %elsewhere)
  ret void
}
