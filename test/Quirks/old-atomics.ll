; An atomic through a generic pointer, which only a linkable module has.
; RUN: ptx2spv %s --linkable -o %t.spv --reflect=%t.json
; RUN: %{each-device} ptx-run %t.spv --block=64 'u32[1]' | FileCheck %s
; CHECK: arg0: 64{{$}}

target triple = "nvptx64-nvidia-cuda"

define void @count(ptr %counter) noinline {
  %old = atomicrmw add ptr %counter, i32 1 monotonic
  ret void
}

define ptx_kernel void @counts(ptr %out) {
  call void @count(ptr %out)
  ret void
}
