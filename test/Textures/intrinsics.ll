; In LLVM IR, an annotation makes a variable a texture, a sampler or a surface.
; REQUIRES: device
; RUN: %{each-device} ptx-run %s '--global=image=texture,layered:f32[2,2]:1,2,4,8' \
; RUN:   '--global=canvas=surface:f32[2]' | FileCheck %s
; CHECK: canvas: 0 7{{$}}

@image = addrspace(1) global i64 0
@canvas = addrspace(1) global i64 0
; Linear, clamped to the edge, and not normalised.
@smooth = addrspace(1) global i64 18

define ptx_kernel void @k() {
  %image = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @image)
  %smooth = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @smooth)
  %canvas = call i64 @llvm.nvvm.texsurf.handle.p1(metadata ptr addrspace(1) @canvas, ptr addrspace(1) @canvas)
  %texel = call {float, float, float, float} @llvm.nvvm.tex.1d.array.v4f32.f32(i64 %image, i64 %smooth, i32 1, float 1.25)
  %red = extractvalue {float, float, float, float} %texel, 0
  %bits = bitcast float %red to i32
  call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %canvas, i32 4, i32 %bits)
  ret void
}

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr addrspace(1) @image, !"texture", i32 1}
!1 = !{ptr addrspace(1) @canvas, !"surface", i32 1}
!2 = !{ptr addrspace(1) @smooth, !"sampler", i32 1}
