; What OpenCL can print itself stays one printf in each case, with only literals for strings.
;
; RUN: %opt -passes=ptx2spv-printf -S %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

@"$str" = private addrspace(1) constant [16 x i8] c"%hd %lld %% %s\0A\00"
@yes = private constant [4 x i8] c"yes\00"
@no = private constant [3 x i8] c"no\00"
@star = private constant [4 x i8] c"%*d\00"
@padded = private constant [8 x i8] c"%f%8.3f\00"
@writable = addrspace(1) externally_initialized global [3 x i8] c"%d\00"

; CHECK-DAG: [[YES:@__ptx2spv_text[.0-9]*]] = {{.*}} addrspace(2) constant [4 x i8] c"yes\00"
; CHECK-DAG: [[NO:@__ptx2spv_text[.0-9]*]] = {{.*}} addrspace(2) constant [3 x i8] c"no\00"
; CHECK-DAG: [[FORMAT:@__ptx2spv_text[.0-9]*]] = {{.*}} addrspace(2) constant [14 x i8] c"%d %ld %% %s\0A\00"

declare i32 @vprintf(ptr, ptr)

; CHECK-LABEL: @rewritten(
; CHECK:         br i1 %c
; CHECK:         [[SHORT:%.*]] = sext i16
; CHECK:         [[LONG:%.*]] = load i64
; CHECK-NEXT:    ocl_printf{{.*}}(ptr addrspace(2) [[FORMAT]], i32 [[SHORT]], i64 [[LONG]], ptr addrspace(2) [[YES]])
; CHECK:         ocl_printf{{.*}}(ptr addrspace(2) [[FORMAT]], {{.*}}, ptr addrspace(2) [[NO]])
; CHECK:         ret i32 3
define i32 @rewritten(ptr %buffer, i1 %c) {
  %text = select i1 %c, ptr @yes, ptr @no
  %slot = getelementptr i8, ptr %buffer, i64 16
  store ptr %text, ptr %slot
  store i32 1, ptr %buffer
  %r = call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @"$str" to ptr), ptr %buffer)
  ret i32 %r
}

; CHECK-LABEL: @floats(
; CHECK-NOT:     @__ptx2spv_vprintf
; CHECK-COUNT-4: ocl_printf
; CHECK-NOT:     printf
; CHECK:         ret i32 2
define i32 @floats(ptr %buffer) {
  %r = call i32 @vprintf(ptr @padded, ptr %buffer)
  ret i32 %r
}

; CHECK-LABEL: @overwritten(
; CHECK:         call i32 @__ptx2spv_vprintf(
define void @overwritten(ptr %buffer, ptr %other) {
  %slot = getelementptr i8, ptr %buffer, i64 16
  store ptr @yes, ptr %slot
  store ptr @no, ptr %other
  call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @"$str" to ptr), ptr %buffer)
  ret void
}

; CHECK-LABEL: @interpreted(
; CHECK-COUNT-3: call i32 @__ptx2spv_vprintf(
define void @interpreted(ptr %format, ptr %buffer) {
  call i32 @vprintf(ptr @star, ptr %buffer)
  call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @writable to ptr), ptr %buffer)
  call i32 @vprintf(ptr %format, ptr %buffer)
  ret void
}
