; A pointer goes into an aggregate and comes out again, though its other uses give it another type.
; RUN: ptx2spv --validate %s -o /dev/null
; RUN: %{each-device} ptx-run %s --block=64 'u32[64]' 'u64[192]' | FileCheck %s
; CHECK: arg0: 0 1 2 3 {{.*}} 62 63{{$}}

%Slices = type { i1, [2 x ptr addrspace(1)] }

define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %scratch) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %slot = getelementptr %Slices, ptr addrspace(1) %scratch, i32 %tid
  %before = insertvalue %Slices zeroinitializer, ptr addrspace(1) %mine, 1, 1
  store volatile %Slices %before, ptr addrspace(1) %slot
  %after = load volatile %Slices, ptr addrspace(1) %slot
  %again = extractvalue %Slices %after, 1, 1

  store volatile ptr addrspace(1) %again, ptr addrspace(1) %slot
  %pair = load volatile { ptr addrspace(1), i64 }, ptr addrspace(1) %slot
  %first = extractvalue { ptr addrspace(1), i64 } %pair, 0
  %other = insertvalue { ptr addrspace(1), i64 } %pair, ptr addrspace(1) %mine, 0
  store volatile { ptr addrspace(1), i64 } %other, ptr addrspace(1) %slot
  store i32 %tid, ptr addrspace(1) %first
  store volatile %Slices zeroinitializer, ptr addrspace(1) %slot
  store volatile i64 0, ptr addrspace(1) %slot
  ret void
}
