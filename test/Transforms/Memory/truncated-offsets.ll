; RUN: %opt -passes=ptx2spv-truncated-offsets -S %s | FileCheck %s

; CHECK-LABEL: @narrowed(
; CHECK-NEXT: [[LOW:%.*]] = trunc i64 %other to i32
; CHECK-NEXT: [[SCALED:%.*]] = mul i32 %x, 4
; CHECK-NEXT: [[SUM:%.*]] = add i32 [[SCALED]], [[LOW]]
; CHECK-NEXT: sext i32 [[SUM]] to i64
define i64 @narrowed(i32 %x, i64 %other) {
  %wide = zext i32 %x to i64
  %scaled = mul i64 %wide, 4
  %sum = add i64 %scaled, %other
  %short = trunc i64 %sum to i32
  %offset = sext i32 %short to i64
  ret i64 %offset
}

; These low halves depend on more than the operands' low halves.
; CHECK-LABEL: @kept(
; CHECK-NOT: {{shl|lshr}} i32
; CHECK: ret
define i64 @kept(i64 %x, i64 %count) {
  %right = lshr i64 %x, 4
  %left = shl i64 %x, %count
  %both = xor i64 %right, %left
  %short = trunc i64 %both to i32
  %offset = sext i32 %short to i64
  ret i64 %offset
}
