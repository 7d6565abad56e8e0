; RUN: %opt -passes=ptx2spv-control-flow -S %s | FileCheck %s

; CHECK-LABEL: @edges(
; CHECK-NEXT: entry:
; CHECK-NEXT: %slot = alloca [2 x i32]
; CHECK: i32 1, label %[[EDGE:.*]]
; CHECK-NEXT: i32 2, label %[[EDGE]]
; CHECK: join:
; CHECK-NEXT: phi i32 [ 0, %other ], [ 5, %[[EDGE]] ]{{$}}
define i32 @edges(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %join
                                i32 2, label %join ]
join:
  %r = phi i32 [ 5, %entry ], [ 5, %entry ], [ 0, %other ]
  ret i32 %r
other:
  %slot = alloca i32, i32 2
  br label %join
}
