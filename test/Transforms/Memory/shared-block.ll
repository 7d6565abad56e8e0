; RUN: split-file %s %t
; RUN: %opt -passes=ptx2spv-shared-block -S %t/good.ll | FileCheck %s
; RUN: not %opt -passes='ptx2spv-shared-block<linkable>' -disable-output %t/exported.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=EXPORTED
; RUN: not %opt -passes='ptx2spv-shared-block<linkable>' -disable-output %t/imported.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=IMPORTED
; RUN: not %opt -passes=ptx2spv-shared-block -disable-output %t/huge.ll 2>&1 | FileCheck %s --check-prefix=HUGE

;--- good.ll
@common = internal addrspace(3) global [3 x i8] undef, align 1
@own = internal addrspace(3) global [100 x i8] undef, align 8
@aligned = internal addrspace(3) global i32 undef, align 256
@dynamic = external addrspace(3) global [0 x i8], align 4

; CHECK: [[FIRST:@.*]] = internal addrspace(3) global [108 x i8] undef, align 16
; CHECK: [[SECOND:@.*]] = internal addrspace(3) global [515 x i8] undef, align 16

; The first kernel gets a copy of this.
; CHECK: define internal void @helper(ptr addrspace(3) %shared)
; CHECK-NEXT: store i8 0, ptr addrspace(3) %shared
define internal void @helper() {
  store i8 0, ptr addrspace(3) @common
  ret void
}

; CHECK: define ptx_kernel void @first(i64 %index) [[FIRST_BYTES:#[0-9]+]]
; CHECK-NEXT: [[INDEX:%.*]] = trunc i64 %index to i32
; CHECK-NEXT: [[SCALED:%.*]] = shl i32 [[INDEX]], 2
; CHECK-NEXT: [[OFFSET:%.*]] = add i32 8, [[SCALED]]
; CHECK-NEXT: [[AT:%.*]] = getelementptr i8, ptr addrspace(3) [[FIRST]], i32 [[OFFSET]]
; CHECK-NEXT: store i8 0, ptr addrspace(3) [[AT]]
; CHECK-NEXT: call void @helper.1(ptr addrspace(3) [[FIRST]])
define ptx_kernel void @first(i64 %index) {
  %start = ptrtoint ptr addrspace(3) @own to i64
  %scaled = shl i64 %index, 2
  %address = add i64 %start, %scaled
  %p = inttoptr i64 %address to ptr addrspace(3)
  store i8 0, ptr addrspace(3) %p
  call void @helper()
  ret void
}

; CHECK: define ptx_kernel void @second(ptr %out) [[SECOND_BYTES:#[0-9]+]]
; CHECK: [[SLACK:%.*]] = and i64 {{%.*}}, 255
; CHECK-NEXT: %block = getelementptr i8, ptr addrspace(3) [[SECOND]], i64 [[SLACK]]
; CHECK: store i64 256, ptr %out
; CHECK-NEXT: call void @helper(ptr addrspace(3) %block)
define ptx_kernel void @second(ptr %out) {
  store ptr addrspace(3) @aligned, ptr %out
  call void @helper()
  ret void
}

; The other kernels' variables cost this one nothing.
; CHECK: define ptx_kernel void @third(ptr %in, ptr addrspace(3) %shared) [[THIRD_BYTES:#[0-9]+]]
; CHECK: %block = getelementptr i8, ptr addrspace(3) %shared
; CHECK: [[LOADED:%.*]] = load i64, ptr %in
; CHECK-NEXT: [[AT:%.*]] = getelementptr i8, ptr addrspace(3) %block, i64 [[LOADED]]
; CHECK-NEXT: store i32 0, ptr addrspace(3) [[AT]]
define ptx_kernel void @third(ptr %in) {
  %start = ptrtoint ptr addrspace(3) @dynamic to i32
  %p = load ptr addrspace(3), ptr %in
  store i32 %start, ptr addrspace(3) %p
  ret void
}

; CHECK: define ptx_kernel void @none() {
define ptx_kernel void @none() {
  ret void
}

; CHECK: [[FIRST_BYTES]] = { "ptx2spv-shared-bytes"="108" }
; CHECK: [[SECOND_BYTES]] = { "ptx2spv-shared-bytes"="515" }
; CHECK: [[THIRD_BYTES]] = { "ptx2spv-dynamic-shared" "ptx2spv-shared-bytes"="15" }

;--- exported.ll
; EXPORTED: a function that uses shared memory cannot be exported
@cell = internal addrspace(3) global i8 undef
define void @f() {
  store i8 0, ptr addrspace(3) @cell
  ret void
}

;--- imported.ll
; IMPORTED: a linkable module cannot import a shared variable
@cell = external addrspace(3) global i8

;--- huge.ll
; HUGE: the shared variables take 2 GB or more
@huge = internal addrspace(3) global [2147483648 x i8] undef
define ptx_kernel void @k() {
  store i8 0, ptr addrspace(3) @huge
  ret void
}
