; RUN: %opt -passes=ptx2spv-nvvm-intrinsics,ptx2spv-traps,ptx2spv-clocks -S %s | FileCheck %s

; CHECK-LABEL: @trap(
; CHECK-NEXT:    cmpxchg ptr addrspace(1) @__ptx2spv_status, i32 0, i32 2
; CHECK-NEXT:    "exit;"
; CHECK-NEXT:    unreachable
; CHECK-NEXT:  }
define void @trap(ptr %p) {
  call void @llvm.debugtrap()
  br label %after
after:
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @clock(
; CHECK-NEXT:    atomicrmw add ptr addrspace(1) @__ptx2spv_clock
define i32 @clock() {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  ret i32 %t
}
