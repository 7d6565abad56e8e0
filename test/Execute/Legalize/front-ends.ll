; What front ends other than Clang write: aggregates as parameters, variables in the generic address space, variadic
; functions, the older casts between address spaces, and atomics on halves.
; RUN: %{each-device} ptx-run %s --block=2 'u32[4]' bytes:0300000000000000 bytes:0100000002000000 | FileCheck %s
; CHECK: arg0: 45 5 16896 7{{$}}

target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-nvcl"

@offset = internal global i32 40
@tile = internal addrspace(3) global [2 x i32] undef

define i32 @sum(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %next = load ptr, ptr %list
  %second = load i32, ptr %next
  call void @llvm.va_end(ptr %list)
  %r = add i32 %first, %second
  ret i32 %r
}

define void @kernel(ptr addrspace(1) %out, { i32, i1 } %settings, <2 x i32> %pair) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %tid
  %generic = call ptr @llvm.nvvm.ptr.shared.to.gen(ptr addrspace(3) %mine)
  %lane = extractelement <2 x i32> %pair, i32 %tid
  store i32 %lane, ptr %generic
  %halves = getelementptr i32, ptr addrspace(1) %out, i32 2
  %old = atomicrmw fadd ptr addrspace(1) %halves, half 1.5 monotonic
  call void @llvm.nvvm.barrier0()
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %report, label %leave

leave:
  call void @llvm.nvvm.exit()
  store i32 -1, ptr addrspace(1) %out
  br label %report

report:
  %two = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @tile, i32 1)
  %three = extractvalue { i32, i1 } %settings, 0
  %five = call i32 (i32, ...) @sum(i32 %two, i32 %three)
  %forty = load volatile i32, ptr @offset
  %total = add i32 %five, %forty
  store i32 %total, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %five, ptr addrspace(1) %second
  %joined = call double @llvm.nvvm.lohi.i2d(i32 %two, i32 7)
  %high = call i32 @llvm.nvvm.d2i.hi(double %joined)
  %last = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %high, ptr addrspace(1) %last
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"kernel", i32 1}
