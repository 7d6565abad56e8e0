; Operations that LLVM 20 to 22 added for every target.
; REQUIRES: llvm-from-22
; RUN: %{each-device} ptx-run %s --block=32 'f32[12]' 'u32[3]:100,100' 'f32[3]:1,1,1' f32:-2.5 f32:nan f32:0 f32:-inf \
; RUN:   | FileCheck %s
; CHECK:      arg0: -2.5 -2.5 -0 0 -0.5 -2 -0 -inf 0 1 3.14159{{[0-9]*}} 0{{$}}
; CHECK-NEXT: arg1: 2 0 8{{$}}
; CHECK-NEXT: arg2: 31 -2.5 nan{{$}}

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal void @put(ptr %out, i32 %index, { float, float } %pair) {
  %at = getelementptr { float, float }, ptr %out, i32 %index
  store { float, float } %pair, ptr %at
  ret void
}

define ptx_kernel void @k(ptr captures(none) %out, ptr %words, ptr %reals, float %x, float %nan, float %zero, float %inf) {
  %minus_zero = fneg float %zero
  %a = call float @llvm.minimumnum.f32(float %nan, float %x)
  %b = call float @llvm.maximumnum.f32(float %x, float %nan)
  %c = call float @llvm.minimumnum.f32(float %zero, float %minus_zero)
  %d = call float @llvm.maximumnum.f32(float %minus_zero, float %zero)
  %v0 = insertelement <4 x float> poison, float %a, i32 0
  %v1 = insertelement <4 x float> %v0, float %b, i32 1
  %v2 = insertelement <4 x float> %v1, float %c, i32 2
  %v3 = insertelement <4 x float> %v2, float %d, i32 3
  store <4 x float> %v3, ptr %out
  %parts = call { float, float } @llvm.modf.f32(float %x)
  call void @put(ptr %out, i32 2, { float, float } %parts)
  %endless = call { float, float } @llvm.modf.f32(float %inf)
  call void @put(ptr %out, i32 3, { float, float } %endless)
  %circle = call { float, float } @llvm.sincos.f32(float %zero)
  call void @put(ptr %out, i32 4, { float, float } %circle)
  %angle = call float @llvm.atan2.f32(float %zero, float %x)
  %last = insertvalue { float, float } zeroinitializer, float %angle, 0
  call void @put(ptr %out, i32 5, { float, float } %last)
  call void (...) @llvm.fake.use(float %angle)

  atomicrmw usub_cond ptr %words, i32 7 monotonic
  %second = getelementptr nuw i32, ptr %words, i32 1
  atomicrmw usub_sat ptr %second, i32 7 monotonic
  %third = getelementptr nuw i32, ptr %words, i32 2
  %from = ptrtoaddr ptr %words to i64
  %to = ptrtoaddr ptr %third to i64
  %distance = sub i64 %to, %from
  %short = trunc nuw i64 %distance to i32
  store i32 %short, ptr %third

  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %real = uitofp nneg i32 %t to float
  atomicrmw fmaximum ptr %reals, float %real monotonic
  %least = getelementptr float, ptr %reals, i32 1
  atomicrmw fminimum ptr %least, float %x monotonic
  %spoilt = getelementptr float, ptr %reals, i32 2
  atomicrmw fminimum ptr %spoilt, float %nan monotonic
  ret void
}
