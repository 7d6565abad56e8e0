; RUN: %opt -passes=ptx2spv-exits -S %s | FileCheck %s
; RUN: not %opt -passes='ptx2spv-exits<linkable>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=LINK

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define internal i1 @leave()
; CHECK: ret i1 true
define internal void @leave() noreturn {
  call void asm sideeffect "exit;", ""() "ptx-call"
  unreachable
}

; LINK: error: {{.*}}check{{.*}} a function that may exit or trap cannot be exported
; CHECK-LABEL: define { i32, i1 } @check(i32 %x, i1 %bad)
; CHECK:      [[LEFT:%.*]] = call i1 @leave()
; CHECK-NEXT: br i1 [[LEFT]], label %exit
; CHECK:    ok:
; CHECK-NEXT: [[VALUE:%.*]] = insertvalue { i32, i1 } {{.*}}, i32 %x, 0
; CHECK-NEXT: [[STAYS:%.*]] = insertvalue { i32, i1 } [[VALUE]], i1 false, 1
; CHECK-NEXT: ret { i32, i1 } [[STAYS]]
; CHECK:    exit:
; CHECK-NEXT: ret { i32, i1 } { i32 0, i1 true }
define noundef i32 @check(i32 returned %x, i1 %bad) {
  br i1 %bad, label %fail, label %ok
fail:
  call void @leave() noreturn
  unreachable
ok:
  ret i32 %x
}

; CHECK-LABEL: define ptx_kernel void @kernel(
; CHECK:      [[PAIR:%.*]] = call { i32, i1 } @check(
; CHECK-NEXT: [[LEFT:%.*]] = extractvalue { i32, i1 } [[PAIR]], 1
; CHECK:      br i1 [[LEFT]], label %exit
; CHECK:    exit:
; CHECK-NEXT: ret void
define ptx_kernel void @kernel(ptr %out, i1 %bad) {
  %x = call i32 @check(i32 1, i1 %bad)
  store i32 %x, ptr %out
  ret void
}
