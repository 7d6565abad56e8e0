; A shared pointer means the same in memory whether it is written alone, in an
; aggregate or as a number, and null stays null.
; Mesa keeps only 32 bits of an offset in shared memory, so there null does not come back.
; RUN: %{each-device} --skip-rusticl=stored-shared-null ptx-run %s 'u32[4]' 'u64[4]' | FileCheck %s
; CHECK: arg0: 11 22 22 1{{$}}

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%Array = type { i32, [2 x ptr addrspace(3)] }

@cells = internal addrspace(3) global [2 x i32] undef

define ptx_kernel void @k(ptr %out, ptr %memory) {
  %second = getelementptr i32, ptr addrspace(3) @cells, i32 1
  store i32 11, ptr addrspace(3) @cells
  store i32 22, ptr addrspace(3) %second
  %slot0 = getelementptr i8, ptr %memory, i64 8
  %slot1 = getelementptr i8, ptr %memory, i64 16

  store volatile %Array { i32 2, [2 x ptr addrspace(3)] [ptr addrspace(3) @cells, ptr addrspace(3) null] }, ptr %memory
  %a = load volatile ptr addrspace(3), ptr %slot0
  %va = load i32, ptr addrspace(3) %a
  store i32 %va, ptr %out

  store volatile ptr addrspace(3) %second, ptr %slot0
  %whole = load volatile %Array, ptr %memory
  %b = extractvalue %Array %whole, 1, 0
  %vb = load i32, ptr addrspace(3) %b
  %out1 = getelementptr i32, ptr %out, i64 1
  store i32 %vb, ptr %out1

  %number = load volatile i64, ptr %slot0
  %c = inttoptr i64 %number to ptr addrspace(3)
  %vc = load i32, ptr addrspace(3) %c
  %out2 = getelementptr i32, ptr %out, i64 2
  store i32 %vc, ptr %out2

  %none = load volatile ptr addrspace(3), ptr %slot1
  %is_null = icmp eq ptr addrspace(3) %none, null
  %vd = zext i1 %is_null to i32
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %vd, ptr %out3
  store volatile i64 0, ptr %slot1
  ret void
}
