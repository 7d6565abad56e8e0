; A function that is not to be inlined calls one that reads an id and a variable, and that has an `unreachable`.
; RUN: %{each-device} ptx-run %s --block=64 'u32[64]' | FileCheck %s
; CHECK: arg0: 100 101 102 {{.*}} 162 163{{$}}

target triple = "nvptx64-nvidia-cuda"

@base = addrspace(1) global i32 100
@unread = addrspace(1) global i32 0

define internal void @outer(ptr %out) noinline {
  call void @inner(ptr %out)
  ret void
}

define ptx_kernel void @k(ptr %out) {
  call void @outer(ptr %out)
  ret void
}

define internal void @inner(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %side = and i32 %thread, 1
  switch i32 %side, label %never [ i32 0, label %even
                                   i32 1, label %odd ]
never:
  unreachable
even:
  store atomic i32 0, ptr addrspace(1) @unread monotonic, align 4
  br label %odd
odd:
  %base = load i32, ptr addrspace(1) @base
  %sum = add i32 %base, %thread
  %own = getelementptr i32, ptr %out, i32 %thread
  store i32 %sum, ptr %own
  ret void
}
