; The grid's barrier as Numba calls it. Each block reads the word of the next.
; RUN: %{each-device} ptx-run %s --cooperative --grid=8 --block=64 'u32[8]' | FileCheck %s
; RUN: not ptx-run %{device} %s --grid=8 'u32[8]' 2>&1 | FileCheck %s --check-prefix=ORDINARY
; CHECK: arg0: 1 2 3 4 5 6 7 0{{$}}
; ORDINARY: if 'shift' synchronises its grid, it needs a cooperative launch
; ORDINARY: the kernel trapped

target triple = "nvptx64-nvidia-cuda"

declare i64 @cudaCGGetIntrinsicHandle(i32)
declare i32 @cudaCGSynchronize(i64, i32)

define ptx_kernel void @shift(ptr %words) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %words, i32 %block
  store i32 %block, ptr %own
  %grid = call i64 @cudaCGGetIntrinsicHandle(i32 1)
  call i32 @cudaCGSynchronize(i64 %grid, i32 0)
  %after = add i32 %block, 1
  %next = and i32 %after, 7
  %other = getelementptr i32, ptr %words, i32 %next
  %found = load i32, ptr %other
  call i32 @cudaCGSynchronize(i64 %grid, i32 0)
  store i32 %found, ptr %own
  ret void
}
