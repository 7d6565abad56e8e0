; The floating-point operations that the Khronos translator lacks, or would change.
; RUN: ptx2spv %s --validate -o %t.spv
; RUN: %{each-device} ptx-run %s --block=8 'f32[8]:0,-0.0,nan,inf,-2.5,3e9,0x00000001,7.5' \
; RUN:   'f32[8]:-0.0,0,1,-inf,2,1e9,0x7f800001,nan' \
; RUN:   'f32[8]' 'f32[8]' 's32[8]' 'u8[8]' 'u32[8]' 'f32[8]' 's32[8]' 'f32[8]' 'f32[8]' | FileCheck %s
; CHECK:      arg2: 0 0 nan inf 2 3e+09 nan nan{{$}}
; CHECK-NEXT: arg3: -0 -0 nan -inf -2.5 1e+09 nan nan{{$}}
; CHECK-NEXT: arg4: 0 0 0 2147483647 -2 2147483647 0 7{{$}}
; CHECK-NEXT: arg5: 0 0 0 255 0 255 0 7{{$}}
; CHECK-NEXT: arg6: 9 10 4 16 2 0 33 0{{$}}
; CHECK-NEXT: arg7: 0 -0 {{-?}}nan {{-?}}nan -0.5 0 1e-45 1.5{{$}}
; CHECK-NEXT: arg8: 0 0 1 0 2 30 0 0{{$}}
; CHECK-NEXT: arg9: 0 -0 nan inf -20 2.4e+10 1.1e-44 60{{$}}
; CHECK-NEXT: arg10: 0 0 0 -1 0 -1 0 -1{{$}}

define ptx_kernel void @floats(ptr %xs, ptr %ys, ptr %max, ptr %min, ptr %ints, ptr %bytes, ptr %classes,
                               ptr %rems, ptr %exponents, ptr %scaled, ptr %truths) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x.at = getelementptr float, ptr %xs, i32 %tid
  %y.at = getelementptr float, ptr %ys, i32 %tid
  %x = load float, ptr %x.at
  %y = load float, ptr %y.at

  %greater = call float @llvm.maximum(float %x, float %y)
  call void @putFloat(ptr %max, float %greater)
  %lesser = call float @llvm.minimum(float %x, float %y)
  call void @putFloat(ptr %min, float %lesser)
  %int = call i32 @llvm.fptosi.sat(float %x)
  call void @put(ptr %ints, i32 %int)
  %byte = call i8 @llvm.fptoui.sat(float %x)
  %byte.at = getelementptr i8, ptr %bytes, i32 %tid
  store i8 %byte, ptr %byte.at

  ; +0 or +subnormal, -0 or -normal, quiet NaN, zero, infinity; and y as a signalling NaN.
  %c0 = call i1 @llvm.is.fpclass(float %x, i32 192)
  %c1 = call i1 @llvm.is.fpclass(float %x, i32 40)
  %c2 = call i1 @llvm.is.fpclass(float %x, i32 2)
  %c3 = call i1 @llvm.is.fpclass(float %x, i32 96)
  %c4 = call i1 @llvm.is.fpclass(float %x, i32 516)
  %c5 = call i1 @llvm.is.fpclass(float %y, i32 1)
  %v0 = insertelement <6 x i1> poison, i1 %c0, i32 0
  %v1 = insertelement <6 x i1> %v0, i1 %c1, i32 1
  %v2 = insertelement <6 x i1> %v1, i1 %c2, i32 2
  %v3 = insertelement <6 x i1> %v2, i1 %c3, i32 3
  %v4 = insertelement <6 x i1> %v3, i1 %c4, i32 4
  %v5 = insertelement <6 x i1> %v4, i1 %c5, i32 5
  %mask = bitcast <6 x i1> %v5 to i6
  %class = zext i6 %mask to i32
  call void @put(ptr %classes, i32 %class)

  %rem = frem float %x, 2.0
  call void @putFloat(ptr %rems, float %rem)
  %parts = call { float, i32 } @llvm.frexp(float %y)
  %exponent = extractvalue { float, i32 } %parts, 1
  %finite = call i1 @llvm.is.fpclass(float %y, i32 504)
  %defined = select i1 %finite, i32 %exponent, i32 0
  call void @put(ptr %exponents, i32 %defined)
  %eightfold = call float @llvm.ldexp(float %x, i64 3)
  call void @putFloat(ptr %scaled, float %eightfold)

  ; As a signed number, true is -1.
  %large = fcmp ogt float %x, 1.0
  %always = fcmp true float %x, %y
  %both = and i1 %large, %always
  %truth = sitofp i1 %both to float
  call void @putFloat(ptr %truths, float %truth)
  ret void
}

define void @put(ptr %out, i32 %value) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %out, i32 %tid
  store i32 %value, ptr %at
  ret void
}

define void @putFloat(ptr %out, float %value) {
  %bits = bitcast float %value to i32
  call void @put(ptr %out, i32 %bits)
  ret void
}
