; va_arg skips the padding before each argument, and works on a copy of the list in another function.
; RUN: %{each-device} ptx-run %s --block=8 'f64[8]' | FileCheck %s
; CHECK: arg0: 308.5 1308.5 2308.5 3308.5 4308.5 5308.5 6308.5 7308.5{{$}}

target triple = "nvptx64-nvidia-cuda"

define internal double @rest(ptr %list) noinline {
  %byte = va_arg ptr %list, i8
  %pointer = va_arg ptr %list, ptr
  %pair = va_arg ptr %list, <2 x i32>
  %pointee = load i32, ptr %pointer
  %second = extractelement <2 x i32> %pair, i32 1
  %wide = zext i8 %byte to i32
  %partial = add i32 %wide, %pointee
  %sum = add i32 %partial, %second
  %result = uitofp i32 %sum to double
  ret double %result
}

define internal double @sum(double %scale, ...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %integer = va_arg ptr %list, i32
  %real = va_arg ptr %list, double
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %skipped = va_arg ptr %list, i64
  %others = call double @rest(ptr %copy)
  call void @llvm.va_end.p0(ptr %list)
  %converted = uitofp i32 %integer to double
  %scaled = fmul double %converted, %scale
  %first = fadd double %scaled, %real
  %result = fadd double %first, %others
  ret double %result
}

define ptx_kernel void @k(ptr %out) {
  %variable = alloca i32
  store i32 300, ptr %variable
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %sum = call double (double, ...) @sum(double 1000.0, i32 %t, double 0.5, i8 3, ptr %variable, <2 x i32> <i32 9, i32 5>)
  %at = getelementptr double, ptr %out, i32 %t
  store double %sum, ptr %at
  ret void
}
