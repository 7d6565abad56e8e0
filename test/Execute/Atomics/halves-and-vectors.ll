; The updates that PTX has no instruction for, from 128 threads.
; RUN: split-file %s %t
; RUN: %{each-device} ptx-run %t/narrow.ll --grid=4 --block=32 'f16[8]' 'u16[2]' 'f32[1]' | FileCheck %s --check-prefix=NARROW
; NARROW: arg0: -128 64 31 -31 -128 -256 31 7{{$}}
; NARROW: arg1: 49920 16888{{$}}
; NARROW: arg2: 8128{{$}}
; RUN: %{each-device} ptx-run %t/wide.ll --grid=4 --block=32 'f32[6]' 'f16[4]' | FileCheck %s --check-prefix=WIDE
; WIDE: arg0: 128 256 384 512 -64 128{{$}}
; WIDE: arg1: 128 256 384 512{{$}}

;--- narrow.ll
define ptx_kernel void @k(ptr %halves, ptr %bfloats, ptr %total) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %half = uitofp i32 %t to half
  %negative = fneg half %half
  %old = atomicrmw fsub ptr %halves, half 1.0 monotonic
  %at1 = getelementptr half, ptr %halves, i32 1
  atomicrmw fadd ptr %at1, half 0.5 monotonic
  %at2 = getelementptr half, ptr %halves, i32 2
  atomicrmw fmax ptr %at2, half %half monotonic
  %at3 = getelementptr half, ptr %halves, i32 3
  atomicrmw fmin ptr %at3, half %negative monotonic
  %at4 = getelementptr half, ptr %halves, i32 4
  atomicrmw fsub ptr %at4, <2 x half> <half 1.0, half 2.0> monotonic
  %at6 = getelementptr half, ptr %halves, i32 6
  %pair = insertelement <2 x half> splat (half 7.0), half %half, i32 0
  atomicrmw fmax ptr %at6, <2 x half> %pair monotonic

  %bfloat = uitofp i32 %t to bfloat
  atomicrmw fsub ptr %bfloats, bfloat 1.0 monotonic
  %second = getelementptr bfloat, ptr %bfloats, i32 1
  atomicrmw fmax ptr %second, bfloat %bfloat monotonic

  ; Each thread saw another old value.
  %seen = fpext half %old to float
  %single = insertelement <1 x float> poison, float %seen, i32 0
  atomicrmw fsub ptr %total, <1 x float> %single monotonic
  ret void
}

;--- wide.ll
define ptx_kernel void @k(ptr %floats, ptr %halves) {
  atomicrmw fadd ptr %floats, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0> monotonic
  %at4 = getelementptr float, ptr %floats, i32 4
  atomicrmw fsub ptr %at4, <2 x float> <float 0.5, float -1.0> monotonic
  atomicrmw fadd ptr %halves, <4 x half> <half 1.0, half 2.0, half 3.0, half 4.0> monotonic
  ret void
}
