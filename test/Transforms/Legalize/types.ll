; RUN: %opt -passes=ptx2spv-memory-types -S %s | FileCheck %s --check-prefix=MEMORY
; RUN: %opt -passes=ptx2spv-vectors -S %s | FileCheck %s --check-prefix=VECTORS
; RUN: %opt -passes='ptx2spv-aggregates<linkable>' -S %s | FileCheck %s --check-prefix=AGGREGATES

target datalayout = "e-i64:64-i128:128"

; MEMORY-LABEL: @memory(ptr byval([4 x i8]) align 4 %empty)
; MEMORY-NEXT: %p = alloca [32 x i8], align 16
; MEMORY-NEXT: [[AT:%.*]] = getelementptr i8, ptr %p, i64 16
; MEMORY-NEXT: [[BYTE:%.*]] = load i8, ptr [[AT]]
; MEMORY-NEXT: trunc i8 [[BYTE]] to i1
define i1 @memory(ptr byval({ [0 x i8], i32 }) %empty) {
  %p = alloca { i1, i128 }
  %at = getelementptr { i1, i128 }, ptr %p, i32 0, i32 1
  %r = load i1, ptr %at
  ret i1 %r
}

; VECTORS-LABEL: define i8 @odd(i8 %0)
; VECTORS-NEXT: add i8 %0, 1
define <1 x i8> @odd(<1 x i8> %v) {
  %r = add <1 x i8> %v, <i8 1>
  ret <1 x i8> %r
}

; VECTORS-LABEL: @constant(
; VECTORS-NEXT: store i8 -3, ptr %p
define void @constant(ptr %p) {
  store <8 x i1> bitcast (<1 x i8> <i8 -3> to <8 x i1>), ptr %p
  ret void
}

; VECTORS-LABEL: @native(
; VECTORS-NEXT: add <3 x i8> %v, %v
define <3 x i8> @native(<3 x i8> %v) {
  %r = add <3 x i8> %v, %v
  ret <3 x i8> %r
}

; AGGREGATES-LABEL: @returns(
; AGGREGATES-NOT: ret
; AGGREGATES: phi i32 [ 1, %yes ], [ 2, %no ]
; AGGREGATES-NEXT: phi i1 [ true, %yes ], [ false, %no ]
; AGGREGATES: ret { i32, i1 }
define { i32, i1 } @returns(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret { i32, i1 } { i32 1, i1 true }
no:
  ret { i32, i1 } { i32 2, i1 false }
}
