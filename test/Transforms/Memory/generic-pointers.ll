; A kernel branches only on the windows that it opens.
; RUN: %opt -passes=ptx2spv-generic-pointers -S %s | FileCheck %s
; RUN: %opt -passes='ptx2spv-generic-pointers<linkable>' -S %s | FileCheck %s --check-prefix=LINKABLE

; LINKABLE-NOT: ptrtoint
; LINKABLE: addrspacecast
; LINKABLE-NOT: ptrtoint

@cell = addrspace(3) global i32 undef

; CHECK-LABEL: define internal i32 @read(
; CHECK-NEXT: [[ADDRESS:%.*]] = ptrtoint ptr %p to i64
; CHECK: icmp eq i32 {{%.*}}, [[#0x7f700003]]
; CHECK: [[SHARED:%.*]] = inttoptr i64 [[ADDRESS]] to ptr addrspace(3)
; CHECK-NEXT: load volatile i32, ptr addrspace(3) [[SHARED]]
; CHECK-NOT: icmp
; CHECK: load volatile i32, ptr %p
; CHECK: phi i32
define internal i32 @read(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @opens_none(
; CHECK-NEXT: call i32 @[[PLAIN:read.[0-9]+]](
define ptx_kernel void @opens_none(ptr %p) {
  call i32 @read(ptr %p)
  ret void
}

; CHECK-LABEL: @opens_shared(
; CHECK: add i64 {{%.*}}, [[#0x7f70000300000000]]
; CHECK: call i32 @read(
define ptx_kernel void @opens_shared() {
  %p = addrspacecast ptr addrspace(3) @cell to ptr
  call i32 @read(ptr %p)
  ret void
}

; CHECK: define internal i32 @[[PLAIN]](
; CHECK-NEXT: load volatile i32, ptr %p
; CHECK-NEXT: ret
