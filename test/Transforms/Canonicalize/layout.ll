; RUN: %opt -passes=ptx2spv-layout -S %s | FileCheck %s --implicit-check-not=unreached

; CHECK: @device = addrspace(1) global i32 0 [[FIRST:#[0-9]+]]
@device = addrspace(1) global i32 0
@unreached_static = internal addrspace(1) global i32 0
; CHECK: @static = internal addrspace(1) global i32 0 [[SECOND:#[0-9]+]]
@static = internal addrspace(1) global i32 0
; CHECK: @settable = addrspace(4) externally_initialized global i32 1 [[THIRD:#[0-9]+]]
@settable = addrspace(4) externally_initialized constant i32 1

; CHECK: @fixed = addrspace(4) constant [2 x ptr] [ptr @second, ptr @first] [[FIXED:#[0-9]+]]
@fixed = addrspace(4) constant [2 x ptr] [ptr @second, ptr @first]
; CHECK: @literal = private addrspace(1) global [1 x i8] zeroinitializer [[LITERAL:#[0-9]+]]
@literal = private addrspace(1) global [1 x i8] zeroinitializer
; CHECK: @tile = addrspace(3) global i32 undef{{$}}
@tile = addrspace(3) global i32 undef
; CHECK: @imported = external addrspace(1) global i32{{$}}
@imported = external addrspace(1) global i32

; No call has this one's sizes, so only its number is needed.
; CHECK: declare void @second(i64) [[SECOND_ADDRESS:#[0-9]+]]
define void @second(i64) {
  ret void
}
; CHECK: define void @first(float %0) [[FIRST_ADDRESS:#[0-9]+]]
define void @first(float) {
  ret void
}
define void @unreached() {
  store ptr @unreached, ptr addrspace(1) @unreached_static
  ret void
}

define ptx_kernel void @k(ptr %f) {
  store ptr addrspace(1) @literal, ptr addrspace(1) @imported
  store i32 0, ptr addrspace(1) @static
  call void %f(i32 0)
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @device, !"managed", i32 1}

; CHECK: [[FIRST]] = { "ptx2spv-index"="0" "ptx2spv-managed" "ptx2spv-offset"="16" }
; CHECK: [[SECOND]] = { "ptx2spv-index"="1" "ptx2spv-offset"="20" }
; CHECK: [[THIRD]] = { "ptx2spv-index"="2" "ptx2spv-offset"="24" }
; CHECK: [[FIXED]] = { "ptx2spv-offset"="32" }
; CHECK: [[LITERAL]] = { "ptx2spv-offset"="48" }
; CHECK: [[SECOND_ADDRESS]] = { "ptx2spv-address"="32" }
; CHECK: [[FIRST_ADDRESS]] = { "ptx2spv-address"="16" }
