; RUN: %opt -passes=ptx2spv-lower-meetings -pass-remarks=ptx2spv-threads -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: %opt -passes='ptx2spv-lower-meetings<sub-groups>' -S %s | FileCheck %s --check-prefix=NATIVE

target triple = "nvptx64-nvidia-cuda"

; Scratch memory is sized by the launch bounds.
; CHECK: @__ptx2spv_exchange = internal addrspace(3) global [128 x i32]

; An ordinary kernel gets its barrier and nothing else.
; REMARK: remark: {{.*}} threads of 'ordinary': barriers, because 'bar.sync' is reached by the whole block
; CHECK-LABEL: define ptx_kernel void @ordinary()
; CHECK-NEXT:    call {{.*}}ControlBarrier{{.*}}(i32 2, i32 2, i32 784)
; CHECK-NEXT:    ret void
define ptx_kernel void @ordinary() {
  call i32 @__ptx2spv_meet.barrier(i32 0, i32 0, i32 0) "ptx2spv-origin"="'bar.sync'"
  ret void
}

; Shuffles in a row take one barrier each.
; CHECK-LABEL: define ptx_kernel void @shuffles(
; CHECK-COUNT-3: ControlBarrier
; CHECK-NOT:     ControlBarrier
; CHECK:         ret void
;
; Each use of sub-groups is behind a guard, and the rest of the kernel is there once.
; NATIVE-LABEL: define ptx_kernel void @shuffles({{.*}} !intel_reqd_sub_group_size
; NATIVE:        NumSubgroups
; NATIVE-NOT:    ptr %out
; NATIVE-COUNT-3: GroupNonUniformShuffle
; NATIVE-NOT:    ptr %out
; NATIVE:        store i32 {{%.*}}, ptr %out
; NATIVE-NEXT:   ret void
; NATIVE-NOT:    ptr %out
define ptx_kernel void @shuffles(ptr %out, i32 %x) "nvvm.reqntid"="32,2,1" {
  %a = call i32 @__ptx2spv_meet.shuffle(i32 -1, i32 %x, i32 1)
  %b = call i32 @__ptx2spv_meet.shuffle(i32 -1, i32 %a, i32 2)
  %c = call i32 @__ptx2spv_meet.shuffle(i32 -1, i32 %b, i32 3)
  store i32 %c, ptr %out
  ret void
}

; Of these values only %a, %c and %e live across a meeting, and %a and %e never
; at one time.
; REMARK: threads of 'frame': resumable, because the loop may wait for another thread
; CHECK-LABEL: define ptx_kernel void @frame(
; CHECK:         %frame = alloca [2 x i32]
define ptx_kernel void @frame(ptr %p) {
  %a = load i32, ptr %p
  call i32 @__ptx2spv_meet.yield(i32 0, i32 0, i32 0) "ptx2spv-origin"="the loop"
  %b = mul i32 %a, %a
  %c = add i32 %b, 1
  call i32 @__ptx2spv_meet.barrier(i32 0, i32 0, i32 0)
  %d = mul i32 %c, %c
  %e = add i32 %d, 1
  call i32 @__ptx2spv_meet.barrier(i32 0, i32 0, i32 0)
  store i32 %e, ptr %p
  ret void
}

declare i32 @__ptx2spv_meet.barrier(i32, i32, i32)
declare i32 @__ptx2spv_meet.shuffle(i32, i32, i32)
declare i32 @__ptx2spv_meet.yield(i32, i32, i32)
