; Each thread stores the sizes of two parts as bytes, and then two zeros.
; RUN: %{each-device} ptx-run %s --block=4 'u8[16]' | FileCheck %s
; CHECK: arg0: 16 16 0 0 16 4 0 0 16 16 0 0 16 16 0 0{{$}}

define internal void @describe(ptr addrspace(1) %parts, i64 %bytes) {
entry:
  %padded = add i64 %bytes, 15
  %count = lshr i64 %padded, 4
  %end = shl i64 %count, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %exists = icmp ult i64 %i, %count
  %done = shl i64 %i, 4
  %rest = sub i64 %bytes, %done
  %size = call i64 @llvm.umin.i64(i64 %rest, i64 16)
  %narrow = trunc i64 %size to i8
  %part = select i1 %exists, i8 %narrow, i8 0
  %at = getelementptr inbounds i8, ptr addrspace(1) %parts, i64 %i
  store i8 %part, ptr addrspace(1) %at
  %next = add i64 %i, 1
  %over = icmp eq i64 %next, %end
  br i1 %over, label %exit, label %loop
exit:
  ret void
}

define ptx_kernel void @test(ptr addrspace(1) %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %short = icmp eq i32 %thread, 1
  %bytes = select i1 %short, i64 20, i64 32
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %thread
  call void @describe(ptr addrspace(1) %own, i64 %bytes)
  ret void
}
