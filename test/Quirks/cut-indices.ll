; Multiples of the thread's index that are cut to 32 bits, which Intel's vectoriser took for the index itself.
; Each thread adds its result to the output; the threads' numbers add up to 2016.
; RUN: %{each-device} ptx-run %s --kernel=across_a_call --block=64 'u64[1]' | FileCheck %s --check-prefix=CALL
; RUN: %{each-device} ptx-run %s --kernel=fixed_point --block=64 'u64[1]' | FileCheck %s --check-prefix=FIXED
; RUN: ptx2spv %s --kernel=ordinary --emit=llvm | FileCheck %s --check-prefix=ORDINARY --implicit-check-not=NumWorkgroups

define internal i64 @low_half(i64 %x) {
  %low = trunc i64 %x to i32
  %wide = sext i32 %low to i64
  ret i64 %wide
}

; CALL: arg0: 8064{{$}}
define ptx_kernel void @across_a_call(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %t to i64
  %bytes = mul i64 %wide, 4
  %same = call i64 @low_half(i64 %bytes)
  atomicrmw add ptr addrspace(1) %out, i64 %same monotonic
  ret void
}

; FIXED: arg0: 16128{{$}}
define ptx_kernel void @fixed_point(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %t to i64
  %scaled = shl i64 %wide, 35
  %whole = ashr i64 %scaled, 32
  atomicrmw add ptr addrspace(1) %out, i64 %whole monotonic
  ret void
}

; ORDINARY: LocalInvocationId
define ptx_kernel void @ordinary(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %t, ptr addrspace(1) %at
  ret void
}
