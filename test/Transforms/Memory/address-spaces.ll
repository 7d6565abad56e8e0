; DEFINE: %{before} = ptx2spv-pointer-intrinsics,ptx2spv-explicit-spaces,ptx2spv-recover-pointers,ptx2spv-narrow-pointers
; RUN: %opt -passes=%{before},ptx2spv-generic-pointers,ptx2spv-shared-block,ptx2spv-address-spaces -S %s | FileCheck %s
; RUN: %opt -passes='%{before},ptx2spv-shared-block,ptx2spv-address-spaces<linkable>' -S %s | FileCheck %s --check-prefix=LINKABLE

; CHECK: target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: @global = addrspace(1) global i32 1
; CHECK: @const = addrspace(1) global i32 2
; CHECK: @k.shared = internal addrspace(3) global [4 x i8]
@global = addrspace(1) global i32 1
@const = addrspace(4) global i32 2
@shared = addrspace(3) global i32 undef

; CHECK: define spir_func { ptr addrspace(1), i32 } @pair(ptr addrspace(1) %p)
; CHECK-NEXT: insertvalue { ptr addrspace(1), i32 } { ptr addrspace(1) null, i32 7 }, ptr addrspace(1) %p, 0
; LINKABLE: define spir_func { ptr addrspace(4), i32 } @pair(ptr addrspace(4) %p)
define { ptr, i32 } @pair(ptr %p) {
  %pair = insertvalue { ptr, i32 } { ptr null, i32 7 }, ptr %p, 0
  ret { ptr, i32 } %pair
}

; CHECK: define spir_kernel void @k(ptr byval({ [2 x <2 x i64>] }) align 16 %s, ptr addrspace(1) %in)
; CHECK-SAME: !reqd_work_group_size [[SIZE:![0-9]+]]
; CHECK-NEXT: %local = alloca [32 x i8], align 16{{$}}
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %s, i64 32,
; CHECK-NEXT: [[MEMBER:%.*]] = getelementptr i8, ptr %local, i64 16
; CHECK-NEXT: load i32, ptr addrspace(1) @const
; CHECK-NEXT: store i32 %v, ptr [[MEMBER]]
; CHECK-NEXT: store i32 %v, ptr addrspace(3) @k.shared
; CHECK-NEXT: %unknown = load ptr addrspace(1), ptr addrspace(1) %in
; CHECK-NEXT: call spir_func { ptr addrspace(1), i32 } @pair(ptr addrspace(1) %unknown)
; CHECK: [[SIZE]] = !{i32 8, i32 4, i32 1}
define ptx_kernel void @k(ptr byval({ i8, i128 }) align 16 %s, ptr addrspace(1) %in) "nvvm.reqntid"="8,4" {
  %local = alloca { i8, i128 }, align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %s, i64 32, i1 false)
  %member = getelementptr { i8, i128 }, ptr %local, i64 0, i32 1
  %v = load i32, ptr addrspacecast (ptr addrspace(4) @const to ptr)
  store i32 %v, ptr %member
  store i32 %v, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
  %unknown = load ptr, ptr addrspace(1) %in
  call { ptr, i32 } @pair(ptr %unknown)
  ret void
}
