; The entries of a cycle share the phis of its new header, whatever edges lead to them.
; RUN: %opt -passes=ptx2spv-reducible-flow -S %s | FileCheck %s

; CHECK: %sum = add i32 [[VALUE:%.*]], 3
; CHECK: header:
; CHECK-NEXT: [[VALUE]] = phi i32
; CHECK-NEXT: [[CHOICE:%.*]] = phi i32
; CHECK-NEXT: switch i32 [[CHOICE]]
; CHECK: %product = mul i32 [[VALUE]], 5
define i32 @parallel_edges(i32 %way, i1 %c) {
entry:
  switch i32 %way, label %a [ i32 1, label %b
                              i32 2, label %b ]
a:
  %x = phi i32 [ 1, %entry ], [ %product, %b ]
  %sum = add i32 %x, 3
  br i1 %c, label %b, label %b
b:
  %y = phi i32 [ 2, %entry ], [ 2, %entry ], [ %sum, %a ], [ %sum, %a ]
  %product = mul i32 %y, 5
  %more = icmp ult i32 %product, 500
  br i1 %more, label %a, label %done
done:
  ret i32 %product
}
