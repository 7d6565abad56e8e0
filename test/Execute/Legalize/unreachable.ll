; Code that never runs may compute a value from itself, read what no device has,
; and name shared memory. None of it counts.
; RUN: ptx2spv %s --validate -o %t.spv --reflect=- | FileCheck %s --check-prefix=REFLECT
; REFLECT: "shared_bytes": 0,
; RUN: ptx-run %{device} %s 'u32[1]' | FileCheck %s
; CHECK: arg0: 7{{$}}

@tile = addrspace(3) global [1000 x i32] undef

define void @set(ptr %out) {
  store i32 7, ptr %out
  ret void

never:
  %number = ptrtoint ptr %pointer to i64
  %pointer = inttoptr i64 %number to ptr
  store i32 1, ptr %pointer
  br label %never
}

define ptx_kernel void @k(ptr %out) {
  call void @set(ptr %out)
  ret void

never:
  %number = ptrtoint ptr %pointer to i64
  %pointer = inttoptr i64 %number to ptr
  %count = call i32 @llvm.nvvm.read.ptx.sreg.pm0()
  store i32 %count, ptr %pointer
  store i32 1, ptr addrspace(3) @tile
  br label %never
}
