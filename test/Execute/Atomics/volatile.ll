; Volatile accesses of every type give the same bytes as atomics and, where
; caches are coherent, as they are. Neighbouring threads share words.
; RUN: %{each-device} ptx-run %s --features= --block=64 'u8[64]' 'u32[20]' 'u32[20]:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20' | FileCheck %s
; RUN: ptx-run %{device} %s --block=64 'u8[64]' 'u32[20]' 'u32[20]:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20' | FileCheck %s
; CHECK: arg0: {{(3 5 ){31}3 5$}}
; CHECK: arg1: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 1 20{{$}}

; RUN: ptx2spv %s --emit=spirv-text | FileCheck %s --check-prefix=ATOMIC --implicit-check-not=Volatile
; ATOMIC: OpAtomicLoad

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @copy(ptr %bytes, ptr %to, ptr %from) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i8, ptr %bytes, i32 %thread
  %odd = trunc i32 %thread to i1
  %byte = select i1 %odd, i8 5, i8 3
  store volatile i8 %byte, ptr %own
  %first = icmp eq i32 %thread, 0
  br i1 %first, label %copy, label %done

copy:
  %floats = load volatile <4 x float>, ptr %from
  store volatile <4 x float> %floats, ptr %to

  %from16 = getelementptr i8, ptr %from, i64 16
  %to16 = getelementptr i8, ptr %to, i64 16
  %wide = load volatile i128, ptr %from16, align 16
  store volatile i128 %wide, ptr %to16, align 16

  %from32 = getelementptr i8, ptr %from, i64 32
  %to32 = getelementptr i8, ptr %to, i64 32
  %struct = load volatile { ptr, [2 x i16], float }, ptr %from32
  store volatile { ptr, [2 x i16], float } %struct, ptr %to32

  %from48 = getelementptr i8, ptr %from, i64 48
  %to48 = getelementptr i8, ptr %to, i64 48
  %packed = load volatile double, ptr %from48, align 2
  store volatile double %packed, ptr %to48, align 2

  %from56 = getelementptr i8, ptr %from, i64 56
  %to56 = getelementptr i8, ptr %to, i64 56
  call void @llvm.memcpy.p0.p0.i64(ptr %to56, ptr %from56, i64 16, i1 true)

  %to72 = getelementptr i8, ptr %to, i64 72
  %truth = load volatile i1, ptr %from
  store volatile i1 %truth, ptr %to72

  %from76 = getelementptr i8, ptr %from, i64 76
  %to76 = getelementptr i8, ptr %to, i64 76
  %three = load volatile <3 x i8>, ptr %from76
  store volatile <3 x i8> %three, ptr %to76
  br label %done

done:
  ret void
}

; With one row, a single lane copies, and needs no meetings.
!nvvm.annotations = !{!0}
!0 = !{ptr @copy, !"reqntidx", i32 64}
