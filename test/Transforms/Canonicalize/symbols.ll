; RUN: %opt -passes=ptx2spv-admit,ptx2spv-target,ptx2spv-layout,ptx2spv-symbols,ptx2spv-attributes -S %s \
; RUN:   | FileCheck %s --implicit-check-not='{{alias|llvm.used|unused|opencl|optnone|noinline|tbaa}}'

; CHECK: target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
; CHECK: target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p3:32:32-i64:64"

; CHECK: @generic = addrspace(1) global i32 1
@generic = global i32 1
; CHECK: @for_host = internal addrspace(1) externally_initialized global i32 0
@for_host = internal addrspace(1) externally_initialized global i32 0
@unused_table = linkonce_odr constant ptr @unused
@llvm.used = appending global [1 x ptr] [ptr @unused], section "llvm.metadata"
@other_name = alias i32 (ptr), ptr @read

define void @unused() {
  ret void
}

; CHECK: define i32 @read(ptr %p) {
define fastcc i32 @read(ptr noalias readonly %p) optnone noinline memory(read) {
  %r = load i32, ptr %p, !noundef !{}
  ret i32 %r
}

; CHECK: define ptx_kernel void @kernel()
; CHECK-NEXT: call i32 @read(ptr addrspacecast (ptr addrspace(1) @generic to ptr)){{$}}
define ptx_kernel void @kernel() {
  %r = tail call fastcc i32 @other_name(ptr @generic) willreturn
  ret void
}

!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 0}
