; RUN: split-file %s %t
; RUN: %opt -passes=ptx2spv-kernel-signatures -S %t/good.ll | FileCheck %s
; RUN: %opt -passes='ptx2spv-kernel-signatures<param=0=integer;param=k:1=pointer;param=2=pointer>' -S %t/good.ll \
; RUN:   | FileCheck %s --check-prefix=OVERRIDDEN
; RUN: not %opt -passes='ptx2spv-kernel-signatures<param=k:2=pointer>' -disable-output %t/good.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=NARROW
; RUN: not %opt -passes=ptx2spv-kernel-signatures -disable-output %t/shared.ll 2>&1 | FileCheck %s --check-prefix=SHARED
; RUN: not %opt -passes=ptx2spv-kernel-signatures -disable-output %t/empty.ll 2>&1 | FileCheck %s --check-prefix=EMPTY
; RUN: not %opt -passes=ptx2spv-kernel-signatures -disable-output %t/called.ll 2>&1 | FileCheck %s --check-prefix=CALLED

;--- good.ll
; CHECK: @k(ptr addrspace(1) noalias %p, i64 %n, i32 %small)
; CHECK: addrspacecast ptr addrspace(1) %p to ptr
; OVERRIDDEN: @k(i64 %p, ptr addrspace(1) %n, i32 %small)
; OVERRIDDEN-NEXT: inttoptr i64 %p to ptr
; OVERRIDDEN-NEXT: ptrtoint ptr addrspace(1) %n to i64
; NARROW: cannot override parameter 2: the kernel has no 64-bit parameter there
define ptx_kernel void @k(ptr noalias %p, i64 %n, i32 %small) {
  store i64 %n, ptr %p
  ret void
}

; CHECK-LABEL: @structs(
; CHECK-NEXT: [[COPY:%.*]] = alloca [2 x i32], align 8
; CHECK-NEXT: call void @llvm.memcpy{{.*}}(ptr align 8 [[COPY]], ptr align 8 %written, i64 8,
; CHECK-NEXT: load i32, ptr %read
; CHECK-NEXT: store i32 %v, ptr [[COPY]]
define ptx_kernel void @structs(ptr byval([2 x i32]) %read, ptr byval([2 x i32]) align 8 %written) {
  %v = load i32, ptr %read
  store i32 %v, ptr %written
  ret void
}

;--- shared.ll
; SHARED: kernel parameter 0 points to shared or local memory
define ptx_kernel void @k(ptr addrspace(3) %p) {
  ret void
}

;--- empty.ll
; EMPTY: kernel parameter 0 has no bytes
define ptx_kernel void @k(ptr byval({}) %p) {
  ret void
}

;--- called.ll
; CALLED: 'child' is a kernel, and device-side launches are not supported
define ptx_kernel void @child() {
  ret void
}
define ptx_kernel void @parent(ptr %p) {
  store ptr @child, ptr %p
  ret void
}
