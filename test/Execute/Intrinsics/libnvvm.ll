; libNVVM's spellings, with typed pointers, as Numba writes them.
; RUN: %{each-device} ptx-run %s --kernel=warp --block=32 'u32[11]' 'u32[1]' 'f32[1]' | FileCheck %s --check-prefix=WARP
; RUN: %python -c "import numpy; numpy.save('%t.npy', numpy.arange(256, dtype='f2'))"
; RUN: %{each-device} ptx-run %s --kernel=product --block=32 @%t.npy 'f32[256]' | FileCheck %s --check-prefix=PRODUCT

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare { i32, i1 } @llvm.nvvm.vote.sync(i32, i32, i1)
declare { i32, i1 } @llvm.nvvm.match.all.sync.i64(i32, i64)
declare i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32*, i32)
declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
declare i32 @llvm.nvvm.barrier0.popc(i32)
declare void @llvm.nvvm.membar(i32)
declare void @llvm.nvvm.cluster.barrier(i32)

define internal void @report(i32* %out, i32 %index, i32 %value) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %reports = icmp eq i32 %t, 6
  br i1 %reports, label %write, label %done
write:
  %at = getelementptr i32, i32* %out, i32 %index
  store i32 %value, i32* %at
  br label %done
done:
  ret void
}

; What lane 6 gets: the four shuffles by 3, whether a lane lies 7 below, the four votes, a match and a count.
; WARP:      arg0: 3 3 9 5 0 0 1 0 1023 4294967295 10{{$}}
; WARP-NEXT: arg1: 2{{$}}
; WARP-NEXT: arg2: 16{{$}}
define void @warp(i32* %out, i32* %counter, float* %sum) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_low = icmp ult i32 %t, 10
  %idx = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 0, i32 %t, i32 3, i32 31)
  %idx.0 = extractvalue { i32, i1 } %idx, 0
  call void @report(i32* %out, i32 0, i32 %idx.0)
  %up = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 1, i32 %t, i32 3, i32 0)
  %up.0 = extractvalue { i32, i1 } %up, 0
  call void @report(i32* %out, i32 1, i32 %up.0)
  %down = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 2, i32 %t, i32 3, i32 31)
  %down.0 = extractvalue { i32, i1 } %down, 0
  call void @report(i32* %out, i32 2, i32 %down.0)
  %bfly = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 3, i32 %t, i32 3, i32 31)
  %bfly.0 = extractvalue { i32, i1 } %bfly, 0
  call void @report(i32* %out, i32 3, i32 %bfly.0)
  %far = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 1, i32 %t, i32 7, i32 0)
  %far.1 = extractvalue { i32, i1 } %far, 1
  %far.flag = zext i1 %far.1 to i32
  call void @report(i32* %out, i32 4, i32 %far.flag)
  %all = call { i32, i1 } @llvm.nvvm.vote.sync(i32 -1, i32 0, i1 %is_low)
  %all.1 = extractvalue { i32, i1 } %all, 1
  %all.flag = zext i1 %all.1 to i32
  call void @report(i32* %out, i32 5, i32 %all.flag)
  %any = call { i32, i1 } @llvm.nvvm.vote.sync(i32 -1, i32 1, i1 %is_low)
  %any.1 = extractvalue { i32, i1 } %any, 1
  %any.flag = zext i1 %any.1 to i32
  call void @report(i32* %out, i32 6, i32 %any.flag)
  %equal = call { i32, i1 } @llvm.nvvm.vote.sync(i32 -1, i32 2, i1 %is_low)
  %equal.1 = extractvalue { i32, i1 } %equal, 1
  %equal.flag = zext i1 %equal.1 to i32
  call void @report(i32* %out, i32 7, i32 %equal.flag)
  %ballot = call { i32, i1 } @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 %is_low)
  %ballot.0 = extractvalue { i32, i1 } %ballot, 0
  call void @report(i32* %out, i32 8, i32 %ballot.0)
  %match = call { i32, i1 } @llvm.nvvm.match.all.sync.i64(i32 -1, i64 7)
  %match.0 = extractvalue { i32, i1 } %match, 0
  call void @report(i32* %out, i32 9, i32 %match.0)
  %low = zext i1 %is_low to i32
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %low)
  call void @report(i32* %out, i32 10, i32 %count)
  call void @llvm.nvvm.membar(i32 1)
  call void @llvm.nvvm.cluster.barrier(i32 0)
  call void @llvm.nvvm.cluster.barrier(i32 1)
  call i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32* %counter, i32 9)
  call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %sum, float 0.5)
  ret void
}

declare { i32, i32, i32, i32, i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.ld.a.p0i32(i32*, i32, i32)
declare { i32, i32, i32, i32, i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.ld.b.p0i32(i32*, i32, i32)
declare { float, float, float, float, float, float, float, float } @llvm.nvvm.hmma.m16n16k16.mma.f32.f32(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, float, float, float, float, float, float, float, float)
declare void @llvm.nvvm.hmma.m16n16k16.st.c.f32.p0float(float*, i32, i32, float, float, float, float, float, float, float, float)

; The matrix of 0 to 255 times its transpose.
; PRODUCT: arg1: 1240 3160 5080 {{.*}} 980440{{$}}
define void @product(i32* %in, float* %out) {
  %a = call { i32, i32, i32, i32, i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.ld.a.p0i32(i32* %in, i32 16, i32 0)
  %a0 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %a, 0
  %a1 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %a, 1
  %a2 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %a, 2
  %a3 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %a, 3
  %a4 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %a, 4
  %a5 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %a, 5
  %a6 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %a, 6
  %a7 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %a, 7
  %b = call { i32, i32, i32, i32, i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.ld.b.p0i32(i32* %in, i32 16, i32 1)
  %b0 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %b, 0
  %b1 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %b, 1
  %b2 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %b, 2
  %b3 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %b, 3
  %b4 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %b, 4
  %b5 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %b, 5
  %b6 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %b, 6
  %b7 = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %b, 7
  %d = call { float, float, float, float, float, float, float, float } @llvm.nvvm.hmma.m16n16k16.mma.f32.f32(i32 1, i32 0,
      i32 %a0, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7,
      i32 %b0, i32 %b1, i32 %b2, i32 %b3, i32 %b4, i32 %b5, i32 %b6, i32 %b7,
      float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0)
  %d0 = extractvalue { float, float, float, float, float, float, float, float } %d, 0
  %d1 = extractvalue { float, float, float, float, float, float, float, float } %d, 1
  %d2 = extractvalue { float, float, float, float, float, float, float, float } %d, 2
  %d3 = extractvalue { float, float, float, float, float, float, float, float } %d, 3
  %d4 = extractvalue { float, float, float, float, float, float, float, float } %d, 4
  %d5 = extractvalue { float, float, float, float, float, float, float, float } %d, 5
  %d6 = extractvalue { float, float, float, float, float, float, float, float } %d, 6
  %d7 = extractvalue { float, float, float, float, float, float, float, float } %d, 7
  call void @llvm.nvvm.hmma.m16n16k16.st.c.f32.p0float(float* %out, i32 16, i32 0,
      float %d0, float %d1, float %d2, float %d3, float %d4, float %d5, float %d6, float %d7)
  ret void
}

!nvvm.annotations = !{!0, !1}
!nvvmir.version = !{!2}
!0 = !{void (i32*, i32*, float*)* @warp, !"kernel", i32 1}
!1 = !{void (i32*, float*)* @product, !"kernel", i32 1}
!2 = !{i32 2, i32 0}
