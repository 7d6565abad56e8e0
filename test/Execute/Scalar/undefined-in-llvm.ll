; What LLVM leaves undefined, and a CPU traps on, gives what the GPU's
; instruction gives here.
;
; RUN: %{each-device} ptx-run %s 's32[3]:-2147483648,-1,0' 'f32[3]:1e20,-1e20,nan' 's32[11]' | FileCheck %s
; CHECK: arg2: -2147483648 0 -1 -1 -1 -1 2147483647 -2147483648 0 0 -1{{$}}

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @undefined(ptr %integers, ptr %floats, ptr %out) {
  %i = load [3 x i32], ptr %integers
  %least = extractvalue [3 x i32] %i, 0
  %minus.one = extractvalue [3 x i32] %i, 1
  %zero = extractvalue [3 x i32] %i, 2
  %f = load [3 x float], ptr %floats
  %huge = extractvalue [3 x float] %f, 0
  %minus.huge = extractvalue [3 x float] %f, 1
  %nan = extractvalue [3 x float] %f, 2

  %overflow = sdiv i32 %least, %minus.one
  call void @put(ptr %out, i32 0, i32 %overflow)
  %rest = srem i32 %least, %minus.one
  call void @put(ptr %out, i32 1, i32 %rest)
  %unsigned = udiv i32 %least, %zero
  call void @put(ptr %out, i32 2, i32 %unsigned)
  %modulo = urem i32 5, %zero
  call void @put(ptr %out, i32 3, i32 %modulo)
  %zero.8 = trunc i32 %zero to i8
  %byte = sdiv i8 5, %zero.8
  %byte.32 = sext i8 %byte to i32
  call void @put(ptr %out, i32 4, i32 %byte.32)
  %zero.64 = zext i32 %zero to i64
  %long = srem i64 5, %zero.64
  %long.32 = trunc i64 %long to i32
  call void @put(ptr %out, i32 5, i32 %long.32)

  %above = fptosi float %huge to i32
  call void @put(ptr %out, i32 6, i32 %above)
  %below = fptosi float %minus.huge to i32
  call void @put(ptr %out, i32 7, i32 %below)
  %unordered = fptosi float %nan to i32
  call void @put(ptr %out, i32 8, i32 %unordered)
  %negative = fptoui float %minus.huge to i32
  call void @put(ptr %out, i32 9, i32 %negative)
  %wide = fptoui float %huge to i64
  %wide.32 = trunc i64 %wide to i32
  call void @put(ptr %out, i32 10, i32 %wide.32)
  ret void
}

define internal void @put(ptr %out, i32 %index, i32 %value) {
  %slot = getelementptr i32, ptr %out, i32 %index
  store i32 %value, ptr %slot
  ret void
}
