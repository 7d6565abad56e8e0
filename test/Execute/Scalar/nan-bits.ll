; The operations of LLVM IR give the NaNs of the instructions that llc makes of
; them.
;
; RUN: %{each-device} ptx-run %s --block=64 --hex 'u32[2]:0xffc12345,0xfff81234' 'u32[7]' | FileCheck %s
; CHECK: arg1: 0x7fffffff 0x3f800000 0x7fffffff 0x7fffffff 0x7fff7fff 0xffc12345 0xfff81234{{$}}

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @nans(ptr %in, ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %last = icmp eq i32 %thread, 63
  br i1 %last, label %work, label %done

work:
  %nan = load float, ptr %in
  %pair = insertelement <2 x float> <float 0.0, float 0.5>, float %nan, i32 0
  %sums = fadd <2 x float> %pair, %pair
  store <2 x float> %sums, ptr %out

  %floor = call float @llvm.floor.f32(float %nan)
  %out2 = getelementptr i32, ptr %out, i32 2
  store float %floor, ptr %out2

  %sine = call float @__nv_sinf(float %nan)
  %out3 = getelementptr i32, ptr %out, i32 3
  store float %sine, ptr %out3

  %in1 = getelementptr i32, ptr %in, i32 1
  %halves = load <2 x half>, ptr %in1
  %upper = shufflevector <2 x half> %halves, <2 x half> poison, <2 x i32> <i32 1, i32 1>
  %negated = fneg <2 x half> %upper
  %out4 = getelementptr i32, ptr %out, i32 4
  store <2 x half> %negated, ptr %out4

  %wide = fpext float %nan to double
  %absolute = call double @llvm.fabs.f64(double %wide)
  %narrow = fptrunc double %absolute to float
  %out5 = getelementptr i32, ptr %out, i32 5
  store float %narrow, ptr %out5

  %copy = load float, ptr %in1
  %out6 = getelementptr i32, ptr %out, i32 6
  store float %copy, ptr %out6
  br label %done

done:
  ret void
}

declare float @__nv_sinf(float)
