; Aggregate parameters and results go through memory, as in OpenCL C.
; RUN: %{each-device} ptx-run %s --block=64 'u64[2]' | FileCheck %s
; RUN: ptx2spv %s --emit=llvm | FileCheck %s --check-prefix=SCALARS
; RUN: ptx2spv %s --linkable --emit=llvm | FileCheck %s --check-prefix=LINKABLE

; SCALARS: define internal spir_func void @__ptx2spv_order(ptr %0, ptr %1)
; LINKABLE: define spir_func { [2 x i64] } @order({ [2 x i64] } %0)
define { [2 x i64] } @order([2 x i64] %pair) noinline {
  %a = extractvalue [2 x i64] %pair, 0
  %b = extractvalue [2 x i64] %pair, 1
  %sorted = icmp ule i64 %a, %b
  br i1 %sorted, label %keep, label %swap
keep:
  %same = insertvalue { [2 x i64] } poison, [2 x i64] %pair, 0
  ret { [2 x i64] } %same
swap:
  %first = insertvalue { [2 x i64] } poison, i64 %b, 0, 0
  %both = insertvalue { [2 x i64] } %first, i64 %a, 0, 1
  ret { [2 x i64] } %both
}

; The sums of min(t, 32) and of max(t, 32).
; CHECK: arg0: 1520 2544{{$}}
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %t to i64
  %pair = insertvalue [2 x i64] [i64 0, i64 32], i64 %wide, 0
  %sorted = call { [2 x i64] } @order([2 x i64] %pair)
  %low = extractvalue { [2 x i64] } %sorted, 0, 0
  %high = extractvalue { [2 x i64] } %sorted, 0, 1
  atomicrmw add ptr addrspace(1) %out, i64 %low monotonic
  %out1 = getelementptr i64, ptr addrspace(1) %out, i64 1
  atomicrmw add ptr addrspace(1) %out1, i64 %high monotonic
  ret void
}
