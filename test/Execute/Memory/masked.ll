; Each thread takes the bits of its number as the mask. A lane that is off is not touched, even at a null address.
; RUN: %{each-device} ptx-run %s --block=8 'u32[3]:1,2,3' 'u32[8]' 'u32[8]' 'u32[8]' 'u8[32]' 'u8[32]' 'u8[32]' \
; RUN:   | FileCheck %s
; RUN: %opt -passes=ptx2spv-compound-accesses -S %s | not grep 'call.*llvm.masked'
; CHECK: arg1: 999 991 929 921 399 391 329 321{{$}}
; CHECK: arg2: 999 993 929 923 199 193 129 123{{$}}
; CHECK: arg3: 999 991 919 921 199 291 219 321{{$}}
; CHECK: arg4: 0 0 0 0 5 0 0 0 0 6 0 0 5 6 0 0 0 0 7 0 5 0 7 0 0 6 7 0 5 6 7 0{{$}}
; CHECK: arg5: 0 0 0 0 0 0 5 0 0 6 0 0 0 6 5 0 7 0 0 0 7 0 5 0 7 6 0 0 7 6 5 0{{$}}
; CHECK: arg6: 0 0 0 0 5 0 0 0 6 0 0 0 5 6 0 0 7 0 0 0 5 7 0 0 6 7 0 0 5 6 7 0{{$}}

target triple = "nvptx64-nvidia-cuda"

define internal void @report(ptr %out, i32 %t, <4 x i32> %digits) {
  %terms = mul <4 x i32> %digits, <i32 1, i32 10, i32 100, i32 0>
  %number = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %terms)
  %at = getelementptr i32, ptr %out, i32 %t
  store i32 %number, ptr %at
  ret void
}

define ptx_kernel void @k(ptr %in, ptr %loads, ptr %gathers, ptr %expansions, ptr %stores, ptr %scatters, ptr %compressions) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bits = trunc i32 %t to i4
  %mask = bitcast i4 %bits to <4 x i1>

  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %in, i32 4, <4 x i1> %mask, <4 x i32> splat (i32 9))
  call void @report(ptr %loads, i32 %t, <4 x i32> %loaded)
  %backwards = getelementptr i32, ptr %in, <4 x i32> <i32 2, i32 1, i32 0, i32 0>
  %sources = insertelement <4 x ptr> %backwards, ptr null, i32 3
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %sources, i32 4, <4 x i1> %mask, <4 x i32> splat (i32 9))
  call void @report(ptr %gathers, i32 %t, <4 x i32> %gathered)
  %expanded = call <4 x i32> @llvm.masked.expandload.v4i32(ptr align 4 %in, <4 x i1> %mask, <4 x i32> splat (i32 9))
  call void @report(ptr %expansions, i32 %t, <4 x i32> %expanded)

  %store = getelementptr i32, ptr %stores, i32 %t
  call void @llvm.masked.store.v4i8.p0(<4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %store, i32 4, <4 x i1> %mask)
  %scatter = getelementptr i32, ptr %scatters, i32 %t
  %targets = getelementptr i8, ptr %scatter, <4 x i32> <i32 2, i32 1, i32 0, i32 3>
  call void @llvm.masked.scatter.v4i8.v4p0(<4 x i8> <i8 5, i8 6, i8 7, i8 8>, <4 x ptr> %targets, i32 1, <4 x i1> %mask)
  %compression = getelementptr i32, ptr %compressions, i32 %t
  call void @llvm.masked.compressstore.v4i8(<4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %compression, <4 x i1> %mask)
  ret void
}
