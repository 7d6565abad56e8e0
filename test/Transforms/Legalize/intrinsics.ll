; RUN: %opt -passes=ptx2spv-hints -S %s | FileCheck %s --check-prefix=HINTS
; RUN: %opt -passes=ptx2spv-integer-intrinsics -S %s | FileCheck %s --check-prefix=INTEGER
; RUN: %opt -passes=ptx2spv-float-intrinsics -S %s | FileCheck %s --check-prefix=FLOAT
; RUN: %opt -passes=ptx2spv-memory-intrinsics -S %s | FileCheck %s --check-prefix=MEMORY

; HINTS-LABEL: @hints(
; HINTS-NEXT: ret i1 %c
define i1 @hints(ptr %p, i1 %c) {
  call void @llvm.lifetime.start(i64 4, ptr %p)
  call void @llvm.assume(i1 %c)
  %r = call i1 @llvm.expect(i1 %c, i1 true)
  ret i1 %r
}

; INTEGER-LABEL: @integers(
; INTEGER-NEXT: %native = call i16 @llvm.smin.i16(i16 %a, i16 %b)
; INTEGER-NEXT: [[UP:%.*]] = shl i16 %native, 8
; INTEGER-NEXT: [[DOWN:%.*]] = lshr i16 %native, 8
; INTEGER-NEXT: [[SWAPPED:%.*]] = or i16 [[UP]], [[DOWN]]
; INTEGER-NEXT: [[SUM:%.*]] = add i16 [[SWAPPED]], %b
; INTEGER-NEXT: [[WRAPPED:%.*]] = icmp ult i16 [[SUM]], %b
; INTEGER-NEXT: select i1 [[WRAPPED]], i16 -1, i16 [[SUM]]
define i16 @integers(i16 %a, i16 %b) {
  %native = call i16 @llvm.smin(i16 %a, i16 %b)
  %swapped = call i16 @llvm.bswap(i16 %native)
  %r = call i16 @llvm.uadd.sat(i16 %swapped, i16 %b)
  ret i16 %r
}

; FLOAT-LABEL: @floats(
; FLOAT-NEXT: call float @llvm.fma.f32(float %a, float %a, float %a)
; FLOAT-NEXT: call spir_func float @_Z16__spirv_ocl_tanhf(
define float @floats(float %a) {
  %fused = call float @llvm.fmuladd(float %a, float %a, float %a)
  %r = call float @llvm.tanh(float %fused)
  ret float %r
}

; MEMORY-LABEL: @memory(
; MEMORY-NEXT: call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 1 %g, ptr addrspace(3) align 1 %l, i64 %n, i1 false)
; MEMORY-NEXT: call void @llvm.memset.p1.i64(ptr addrspace(1) %g, i8 0, i64 16, i1 false)
; MEMORY: store volatile i8 7
define void @memory(ptr addrspace(1) %g, ptr addrspace(3) %l, i64 %n) {
  call void @llvm.memcpy(ptr addrspace(1) %g, ptr addrspace(3) %l, i64 %n, i1 false)
  call void @llvm.memset(ptr addrspace(1) %g, i8 0, i64 16, i1 false)
  call void @llvm.memset(ptr addrspace(1) %g, i8 7, i64 %n, i1 true)
  ret void
}
