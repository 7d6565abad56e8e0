; RUN: %opt -passes=ptx2spv-variable-kernel -S %s | FileCheck %s
; RUN: %opt -passes='ptx2spv-variable-kernel<linkable>' -S %s | FileCheck %s --check-prefix=LINKABLE

@table = addrspace(4) global [3 x i16] zeroinitializer #0
@scratch = addrspace(1) global i32 0
@__ptx2spv_status = addrspace(1) global i32 0
attributes #0 = { "ptx2spv-index"="2" }
!ptx2spv.status-index = !{!0}
!0 = !{!"5"}

; CHECK: define ptx_kernel void @__ptx2spv_copy(i32 %0, i64 %1, ptr addrspace(1) %2, i32 %3)
; CHECK: i32 2, label
; CHECK-NEXT: i32 5, label
; CHECK-NOT: @scratch
; CHECK: phi i64 [ 6, %{{.*}} ], [ 4, %{{.*}} ]{{$}}
; CHECK: "ptx2spv-index"="2" "ptx2spv-size"="6"
; CHECK: "ptx2spv-index"="5" "ptx2spv-size"="4"
; LINKABLE: define ptx_kernel void @__ptx2spv_copy_{{[0-9A-F]+}}(
