; Blocks out of order, an unreachable block, two cases into one phi, a switch on a boolean, a variable outside the
; entry block, and a branch on an undefined value, which must go one way or the other.
; RUN: ptx2spv %s --validate -o %t.spv
; RUN: %{each-device} ptx-run %s --block=4 'u32[4]' | FileCheck %s
; CHECK: arg0: 130 110 10 20{{$}}

define ptx_kernel void @flow(ptr %out) {
entry:
  br label %first

last:
  %total = phi i32 [ %more, %low ], [ %value, %join ], [ %value, %join ], [ %self, %nowhere ]
  %at = getelementptr i32, ptr %out, i32 %tid
  %any = freeze i1 undef
  br i1 %any, label %left, label %right

left:
  store i32 %total, ptr %at
  ret void

right:
  store volatile i32 %total, ptr %at
  ret void

nowhere:
  %self = add i32 %self, 1
  br label %last

low:
  %slot = alloca i32, i32 2
  store volatile i32 100, ptr %slot
  %hundred = load volatile i32, ptr %slot
  %more = add i32 %value, %hundred
  br label %last

join:
  %value = phi i32 [ 10, %first ], [ 10, %first ], [ 20, %three ], [ 30, %other ]
  %isLow = icmp ult i32 %tid, 2
  switch i1 %isLow, label %last [ i1 true, label %low
                                  i1 false, label %last ]

three:
  br label %join

other:
  br label %join

first:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  switch i32 %tid, label %other [ i32 1, label %join
                                  i32 2, label %join
                                  i32 3, label %three ]
}
