; LLVM's own atomics, in the kinds and widths that SPIR-V lacks.
; RUN: %{each-device} ptx-run %s --grid=2 --block=32 'u8[8]:0,0,0,255,0,0,0,9' 'u32[4]:0,0,5' 'f32[4]:100,5,5' 'f64[2]' 'u64[2]' \
; RUN:   | FileCheck %s
; CHECK: arg0: 192 31 0 224 192 255 42 9{{$}}
; CHECK: arg1: 4 6 5 13{{$}}
; CHECK: arg2: 68 0 31 1.5{{$}}
; CHECK: arg3: 32 0{{$}}
; CHECK: arg4: 0 1{{$}}

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %bytes, ptr %words, ptr %floats, ptr %doubles, ptr %wide) {
  %private = alloca i32
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t8 = trunc i32 %t to i8
  %f = uitofp i32 %t to float

  atomicrmw add ptr %bytes, i8 3 monotonic
  %b1 = getelementptr i8, ptr %bytes, i64 1
  atomicrmw umax ptr %b1, i8 %t8 acquire
  %b3 = getelementptr i8, ptr %bytes, i64 3
  %not = xor i8 %t8, -1
  atomicrmw min ptr %b3, i8 %not seq_cst
  %b4 = getelementptr i8, ptr %bytes, i64 4
  atomicrmw sub ptr %b4, i16 1 release
  %b6 = getelementptr i8, ptr %bytes, i64 6
  cmpxchg ptr %b6, i8 0, i8 42 acq_rel acquire

  atomicrmw uinc_wrap ptr %words, i32 9 monotonic
  %w1 = getelementptr i32, ptr %words, i64 1
  atomicrmw udec_wrap ptr %w1, i32 9 monotonic
  %w2 = getelementptr i32, ptr %words, i64 2
  atomicrmw nand ptr %w2, i32 -1 monotonic
  store atomic i32 6, ptr %private release, align 4
  atomicrmw add ptr %private, i32 7 seq_cst
  %own = load atomic i32, ptr %private unordered, align 4
  %w3 = getelementptr i32, ptr %words, i64 3
  store atomic i32 %own, ptr %w3 unordered, align 4

  atomicrmw fsub ptr %floats, float 0.5 monotonic
  %f1 = getelementptr float, ptr %floats, i64 1
  atomicrmw fmin ptr %f1, float %f monotonic
  %f2 = getelementptr float, ptr %floats, i64 2
  atomicrmw fmax ptr %f2, float %f monotonic
  %f3 = getelementptr float, ptr %floats, i64 3
  atomicrmw xchg ptr %f3, float 1.5 monotonic
  atomicrmw fadd ptr %doubles, double 0.5 seq_cst

  ; A pointer goes in and comes out again.
  %d1 = getelementptr double, ptr %doubles, i64 1
  %slot = alloca ptr
  store atomic ptr %d1, ptr %slot monotonic, align 8
  %pair = cmpxchg ptr %slot, ptr %d1, ptr null monotonic monotonic
  %back = extractvalue { ptr, i1 } %pair, 0
  store atomic double 0.0, ptr %back monotonic, align 8

  ; 64 times 2^58 carries into the high half.
  atomicrmw add ptr %wide, i128 288230376151711744 monotonic
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
