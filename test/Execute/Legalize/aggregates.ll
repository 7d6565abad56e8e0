; Choices between structs, which crash Intel's CPU runtime unless they are made member by member.
; RUN: %{each-device} ptx-run %s --block=4 'u32[4]' | FileCheck %s
; CHECK: arg0: 12 12 106 3{{$}}

%result = type { i32, [2 x i16] }

define %result @pick(i32 %x) {
entry:
  %small = icmp ult i32 %x, 2
  br i1 %small, label %constant, label %computed
constant:
  ret %result { i32 7, [2 x i16] [i16 0, i16 5] }
computed:
  %triple = mul i32 %x, 3
  %a = insertvalue %result { i32 0, [2 x i16] [i16 0, i16 100] }, i32 %triple, 0
  %last = icmp eq i32 %x, 3
  %b = select i1 %last, %result { i32 1, [2 x i16] [i16 0, i16 2] }, %result %a
  ret %result %b
}

define ptx_kernel void @aggregates(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %picked = call %result @pick(i32 %tid)
  %first = extractvalue %result %picked, 0
  %narrow = extractvalue %result %picked, 1, 1
  %second = zext i16 %narrow to i32
  %sum = add i32 %first, %second
  %at = getelementptr i32, ptr %out, i32 %tid
  store i32 %sum, ptr %at
  ret void
}
