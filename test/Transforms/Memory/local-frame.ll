; RUN: split-file %s %t
; RUN: %opt -passes=ptx2spv-local-frame -S %t/good.ll | FileCheck %s --implicit-check-not=ptrtoint --implicit-check-not=inttoptr
; RUN: not %opt -passes=ptx2spv-local-frame -disable-output %t/hidden.ll 2>&1 | FileCheck %s --check-prefix=HIDDEN

;--- good.ll
; A parameter that is only accessed stays a pointer.
; CHECK-LABEL: define internal i64 @callee(ptr addrspace(5) %accessed, i64 %seen, ptr addrspace(5) %frame)
; CHECK: [[OWN:%.*]] = getelementptr i8, ptr addrspace(5) %frame, i32 0
; CHECK: store i64 %seen, ptr addrspace(5) [[OWN]]
; CHECK: ret i64 16777216
define internal i64 @callee(ptr addrspace(5) %accessed, ptr addrspace(5) %seen) {
  %own = alloca i64, addrspace(5)
  store i32 0, ptr addrspace(5) %accessed
  store ptr addrspace(5) %seen, ptr addrspace(5) %own
  %address = ptrtoint ptr addrspace(5) %own to i64
  ret i64 %address
}

; CHECK-LABEL: @kernel(
; CHECK-NEXT: %frame = alloca [128 x i8], align 64, addrspace(5)
; CHECK-NEXT: %apart = alloca i32
; CHECK-NOT: alloca
; CHECK: call i64 @callee(ptr addrspace(5) %apart, i64 16777248, ptr addrspace(5) %frame)
define ptx_kernel void @kernel() {
  %apart = alloca i32, addrspace(5)
  %placed = alloca [40 x i8], align 32, addrspace(5)
  call i64 @callee(ptr addrspace(5) %apart, ptr addrspace(5) %placed)
  ret void
}

;--- hidden.ll
; HIDDEN: a local address in an aggregate or a vector is not supported here
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %x = alloca i32, addrspace(5)
  %pair = insertvalue { ptr addrspace(5), i32 } zeroinitializer, ptr addrspace(5) %x, 0
  store { ptr addrspace(5), i32 } %pair, ptr addrspace(1) %out
  ret void
}
