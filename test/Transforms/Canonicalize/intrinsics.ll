; RUN: %opt -passes=ptx2spv-nvvm-intrinsics -S %s | FileCheck %s
; RUN: %opt -passes=ptx2spv-libdevice -S %s | FileCheck %s --check-prefix=LIBDEVICE

; CHECK-LABEL: @shuffle(
; CHECK-NEXT: [[BITS:%.*]] = bitcast float %x to i32
; CHECK-NEXT: call { i32, i1 } asm sideeffect "shfl.sync.up.b32 {{.*}}(i32 [[BITS]], i32 1, i32 0, i32 %mask)
define { float, i1 } @shuffle(i32 %mask, float %x) {
  %r = call { float, i1 } @llvm.nvvm.shfl.sync.up.f32p(i32 %mask, float %x, i32 1, i32 0)
  ret { float, i1 } %r
}

; CHECK-LABEL: @composite(
; Later releases of LLVM replace these two as they read the file.
; CHECK:      [[X:%.*]] = load i64, ptr {{.*}}, align 8
; CHECK:      call i64 @llvm.fshr.i64(i64 [[X]], i64 [[X]], i64 {{32|%[0-9]+}})
; CHECK-NEXT: asm sideeffect "exit;"
; CHECK-NEXT: unreachable
define i64 @composite(ptr %p) {
  %x = call i64 @llvm.nvvm.ldg.global.i.i64.p0(ptr %p, i32 8)
  %warp = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  %r = call i64 @llvm.nvvm.rotate.right.b64(i64 %x, i32 %warp)
  call void @llvm.nvvm.exit()
  ret i64 %r
}
declare i64 @llvm.nvvm.ldg.global.i.i64.p0(ptr, i32)
declare i64 @llvm.nvvm.rotate.right.b64(i64, i32)

; LIBDEVICE-LABEL: @maths(
; LIBDEVICE-NEXT: call float @__ptx2spv_maths_erf_f32(float %x)
; LIBDEVICE-NEXT: asm "add.rm.f32
; LIBDEVICE-NEXT: call float @__nv_j0f(
; LIBDEVICE-NEXT: call float @__nv_sin(
define float @maths(float %x) {
  %a = call float @__nv_erff(float %x)
  %b = call float @__nv_fadd_rd(float %a, float %x)
  %missing = call float @__nv_j0f(float %b)
  %mistyped = call float @__nv_sin(float %missing)
  ret float %mistyped
}
declare float @__nv_erff(float)
declare float @__nv_fadd_rd(float, float)
declare float @__nv_j0f(float)
declare float @__nv_sin(float)
