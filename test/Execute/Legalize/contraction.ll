; With x = 1 + 2^-12, x * x - (1 + 2^-11) is 2^-24 if the product is not rounded, and else 0.
; RUN: %{each-device} ptx-run %s 'f32[6]' f32:0x3f800800 f32:0x3f801000 | FileCheck %s
; CHECK: arg0: 0 0 0 5.9604645e-08 -5.9604645e-08 5.9604645e-08{{$}}

define float @square(float %x) {
  %product = fmul float %x, %x
  ret float %product
}

define ptx_kernel void @contraction(ptr %out, float %x, float %y) {
  %p0 = fmul float %x, %x
  %r0 = fsub float %p0, %y
  %p1 = call float @square(float %x)
  %negated = fneg float %p1
  %r1 = fadd float %negated, %y
  %p2 = fmul float %x, %x
  %r2 = fsub contract float %p2, %y
  %p3 = fmul contract float %x, %x
  %r3 = fsub contract float %p3, %y
  %p4 = fmul contract float %x, %x
  %r4 = fsub contract float %y, %p4
  %minus = fneg float %y
  %r5 = call float @llvm.fmuladd(float %x, float %x, float %minus)

  %v0 = insertvalue [6 x float] poison, float %r0, 0
  %v1 = insertvalue [6 x float] %v0, float %r1, 1
  %v2 = insertvalue [6 x float] %v1, float %r2, 2
  %v3 = insertvalue [6 x float] %v2, float %r3, 3
  %v4 = insertvalue [6 x float] %v3, float %r4, 4
  %v5 = insertvalue [6 x float] %v4, float %r5, 5
  store [6 x float] %v5, ptr %out
  ret void
}
