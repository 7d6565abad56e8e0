; RUN: split-file %s %t
; RUN: %opt -passes=ptx2spv-initializers -S %t/good.ll | FileCheck %s
; RUN: not %opt -passes='ptx2spv-initializers<linkable>' -disable-output %t/good.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=EXPORTED
; RUN: not %opt -passes=ptx2spv-initializers -disable-output %t/part.ll 2>&1 | FileCheck %s --check-prefix=PART
; RUN: not %opt -passes=ptx2spv-initializers -disable-output %t/undefined.ll 2>&1 | FileCheck %s --check-prefix=UNDEFINED
; RUN: not %opt -passes=ptx2spv-admit -disable-output %t/ctors.ll 2>&1 | FileCheck %s --check-prefix=CTORS

;--- good.ll
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

; CHECK: @plain = addrspace(1) global [2 x i32] [i32 1, i32 2], align 4
@plain = addrspace(1) global [2 x i32] [i32 1, i32 2]
; CHECK: @padded = addrspace(4) constant {{.*}} <{ [4 x i8] c"\01\00\00<", [4 x i8] zeroinitializer }>, align 4
@padded = addrspace(4) constant { i1, half, i32 } { i1 true, half 1.0, i32 undef }, align 4
; CHECK: @sparse = addrspace(1) global <{ [1 x i8], [1000000 x i8], [1 x i8] }>
@sparse = addrspace(1) global { i8, [1000000 x i8], i8 } { i8 1, [1000000 x i8] zeroinitializer, i8 2 }
; CHECK: @holder = addrspace(1) global [8 x i8] c"k\E9\C3\A5\07Q\CE\D1", align 8
; EXPORTED: variable 'holder': a linkable module cannot export a variable whose initialiser holds an address
@holder = addrspace(1) constant ptr addrspacecast (ptr addrspace(1) @plain to ptr)
; CHECK-NOT: @unused
@unused = internal addrspace(1) global i32 0

define ptr @read() {
  %p = load ptr, ptr addrspace(1) @holder
  ret ptr %p
}

; CHECK-LABEL: @reaches(
; CHECK-NEXT: call void @__ptx2spv_relocate.holder()
define ptx_kernel void @reaches() {
  call ptr @read()
  ret void
}

; CHECK-LABEL: @does_not(
; CHECK-NEXT: store
define ptx_kernel void @does_not() {
  store i32 0, ptr addrspace(1) @plain
  ret void
}

; CHECK-LABEL: define internal void @__ptx2spv_relocate.holder()
; CHECK-NEXT: load atomic i32, ptr addrspace(1) @__ptx2spv_relocated.holder syncscope("device") acquire
; CHECK-COUNT-2: cmpxchg ptr addrspace(1)
; CHECK-NEXT: store atomic i32 1, ptr addrspace(1) @__ptx2spv_relocated.holder syncscope("device") release

;--- part.ll
; PART: variable 'low': its initialiser holds something other than whole bytes and addresses
@x = addrspace(1) global i32 0
@low = addrspace(1) global i12 ptrtoint (ptr addrspace(1) @x to i12)

;--- undefined.ll
; UNDEFINED: variable 'x': it is used, but not defined
@x = external addrspace(1) global i32
define ptx_kernel void @k() {
  store i32 0, ptr addrspace(1) @x
  ret void
}

;--- ctors.ll
; CTORS: constructors and destructors of variables are not supported
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @set_up, ptr null }]
define void @set_up() {
  ret void
}
