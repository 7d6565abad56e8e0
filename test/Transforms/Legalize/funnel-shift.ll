; RUN: %opt -passes=ptx2spv-funnel-shift -S %s | FileCheck %s

; CHECK-LABEL: @left(
; CHECK-NEXT: [[COUNT:%.*]] = and i32 %n, 31
; CHECK-NEXT: [[ONCE:%.*]] = lshr i32 %lo, 1
; CHECK-NEXT: [[REST:%.*]] = sub i32 31, [[COUNT]]
; CHECK-NEXT: [[IN:%.*]] = lshr i32 [[ONCE]], [[REST]]
; CHECK-NEXT: [[UP:%.*]] = shl i32 %hi, [[COUNT]]
; CHECK-NEXT: or i32 [[UP]], [[IN]]
define i32 @left(i32 %hi, i32 %lo, i32 %n) {
  %r = call i32 @llvm.fshl(i32 %hi, i32 %lo, i32 %n)
  ret i32 %r
}

; CHECK-LABEL: @whole_width(
; CHECK-NEXT: ret i64 %lo
define i64 @whole_width(i64 %hi, i64 %lo) {
  %r = call i64 @llvm.fshr(i64 %hi, i64 %lo, i64 64)
  ret i64 %r
}

; CHECK-LABEL: @constant(
; CHECK-NEXT: shl <2 x i16> %hi, {{<i16 13, i16 13>|splat \(i16 13\)}}
; CHECK-NEXT: lshr <2 x i16> %lo, {{<i16 3, i16 3>|splat \(i16 3\)}}
define <2 x i16> @constant(<2 x i16> %hi, <2 x i16> %lo) {
  %r = call <2 x i16> @llvm.fshr(<2 x i16> %hi, <2 x i16> %lo, <2 x i16> splat (i16 19))
  ret <2 x i16> %r
}

; CHECK-LABEL: @odd_width(
; CHECK-NEXT: urem i24 %n, 24
define i24 @odd_width(i24 %hi, i24 %lo, i24 %n) {
  %r = call i24 @llvm.fshr(i24 %hi, i24 %lo, i24 %n)
  ret i24 %r
}
