; Intel's GPU compiler aborts on a function whose type has a bare array.
;
; RUN: %opt -passes=ptx2spv-array-signatures -S %s | FileCheck %s

; CHECK-LABEL: define { [2 x i32] } @same(i32 %n, { [2 x i32] } %a)
; CHECK-NEXT:    [[ARRAY:%.*]] = extractvalue { [2 x i32] } %a, 0
; CHECK-NEXT:    [[STRUCT:%.*]] = insertvalue { [2 x i32] } poison, [2 x i32] [[ARRAY]], 0
; CHECK-NEXT:    ret { [2 x i32] } [[STRUCT]]
define [2 x i32] @same(i32 %n, [2 x i32] %a) {
  ret [2 x i32] %a
}

; CHECK-LABEL: define i32 @caller(
; CHECK-NEXT:    [[RESULT:%.*]] = call { [2 x i32] } @same(i32 0, { [2 x i32] } { [2 x i32] [i32 1, i32 2] })
; CHECK-NEXT:    extractvalue { [2 x i32] } [[RESULT]], 0
define i32 @caller() {
  %a = call [2 x i32] @same(i32 0, [2 x i32] [i32 1, i32 2])
  %v = extractvalue [2 x i32] %a, 1
  ret i32 %v
}
