; RUN: %opt -passes=ptx2spv-indirect-calls -S %s | FileCheck %s
; RUN: not %opt -passes='ptx2spv-indirect-calls<linkable>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=LINKABLE
; LINKABLE: error: {{.*}}an indirect call needs the whole program, so it cannot be in a linkable module

target triple = "nvptx64-nvidia-cuda"

; CHECK: @table = addrspace(1) global [4 x ptr] [ptr inttoptr (i64 16 to ptr), ptr inttoptr (i64 32 to ptr), ptr inttoptr (i64 48 to ptr), ptr inttoptr (i64 64 to ptr)]
@table = addrspace(1) global [4 x ptr] [ptr @same, ptr @same_size, ptr @wider, ptr @__cxa_pure_virtual]

define i32 @same(i32 %x) "ptx2spv-address"="16" {
  ret i32 %x
}
define float @same_size(float %x) "ptx2spv-address"="32" {
  ret float %x
}
define i32 @wider(i64 %x) "ptx2spv-address"="48" {
  ret i32 0
}
; CHECK-NOT: __cxa_pure_virtual
declare void @__cxa_pure_virtual() "ptx2spv-address"="64"
define i32 @never_taken(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: define i32 @caller(
; CHECK:         call i32 @__ptx2spv_dispatch(i64 {{.*}}, i32 1)
; CHECK:         call i32 @__ptx2spv_dispatch(
; CHECK:         call i32 @same(
; CHECK:         call i32 @__ptx2spv_dispatch(i64 {{32|ptrtoint \(ptr inttoptr \(i64 32 to ptr\) to i64\)}},
define i32 @caller(ptr %f) {
  %a = call i32 %f(i32 1)
  %b = call i32 %f(i32 %a)
  %c = call i32 @same(i32 %b)
  %d = call i32 @same_size(i32 %c)
  ret i32 %d
}

; CHECK-LABEL: define internal i32 @__ptx2spv_dispatch(
; CHECK:         switch i64 %0, label %invalid [
; CHECK-NEXT:      i64 16,
; CHECK-NEXT:      i64 32,
; CHECK-NEXT:    ]
; CHECK:       invalid:
; CHECK-NEXT:    cmpxchg ptr addrspace(1) @__ptx2spv_status, i32 0, i32 6
; CHECK-NEXT:    "exit;"
