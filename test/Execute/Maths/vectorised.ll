; Our own maths functions have no branches that would make a kernel scalar on Intel's CPU runtime.
; RUN: ptx2spv %s --emit=llvm -o - | FileCheck %s --implicit-check-not=vec_type_hint
; CHECK: define spir_kernel void @k(

declare float @__nv_erff(float)
declare float @__nv_erfinvf(float)
declare float @__nv_lgammaf(float)
declare float @__nv_log1pf(float)
declare double @__nv_sin(double)

define ptx_kernel void @k(ptr %p) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr double, ptr %p, i32 %t
  %x = load float, ptr %at
  %positive = fcmp ogt float %x, 0.0
  br i1 %positive, label %left, label %right

left:
  %a = call float @__nv_erff(float %x)
  %b = call float @__nv_lgammaf(float %a)
  br label %join

right:
  %c = call float @__nv_erfinvf(float %x)
  %d = call float @__nv_log1pf(float %c)
  br label %join

join:
  %y = phi float [ %b, %left ], [ %d, %right ]
  %wide = fpext float %y to double
  %sine = call double @__nv_sin(double %wide)
  store double %sine, ptr %at
  ret void
}
