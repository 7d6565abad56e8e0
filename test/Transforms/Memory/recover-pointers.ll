; RUN: split-file %s %t
; RUN: %opt -passes=ptx2spv-recover-pointers -S %t/good.ll | FileCheck %s
; RUN: not %opt -passes='ptx2spv-recover-pointers<linkable>' -disable-output %t/lost.ll 2>&1 | FileCheck %s --check-prefix=LOST
; RUN: not %opt -passes='ptx2spv-recover-pointers<linkable>' -disable-output %t/kept.ll 2>&1 | FileCheck %s --check-prefix=LOST

;--- good.ll
; CHECK-LABEL: @offsets(
; CHECK-NEXT: %wide = sext
; CHECK-NEXT: %scaled = shl
; CHECK-NEXT: [[UP:%.*]] = getelementptr i8, ptr addrspace(1) %p, i64 %scaled
; CHECK-NEXT: [[DOWN:%.*]] = getelementptr i8, ptr addrspace(1) [[UP]], i64 -8
; CHECK-NEXT: store i8 0, ptr addrspace(1) [[DOWN]]
define void @offsets(ptr addrspace(1) %p, i32 %i) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  %wide = sext i32 %i to i64
  %scaled = shl i64 %wide, 2
  %b = add i64 %scaled, %a
  %c = sub i64 %b, 8
  %q = inttoptr i64 %c to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @loop(
; CHECK: [[AT:%.*]] = phi ptr addrspace(1) [ %p, %entry ], [ [[NEXT:%.*]], %next ]
; CHECK-NOT: phi
; CHECK: store i8 0, ptr addrspace(1) [[AT]]
; CHECK-NEXT: [[NEXT]] = getelementptr i8, ptr addrspace(1) [[AT]], i64 4
define void @loop(ptr addrspace(1) %p, i64 %end) {
entry:
  %start = ptrtoint ptr addrspace(1) %p to i64
  br label %next
next:
  %at = phi i64 [ %start, %entry ], [ %after, %next ]
  %q = inttoptr i64 %at to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %q
  %after = add i64 %at, 4
  %more = icmp ult i64 %after, %end
  br i1 %more, label %next, label %done
done:
  ret void
}

; CHECK-LABEL: @loop_from_unknown(
; CHECK: [[START:%.*]] = inttoptr i64 %start to ptr
; CHECK: phi ptr [ [[START]], %entry ]
; CHECK-NOT: inttoptr
; CHECK: ret void
define void @loop_from_unknown(i64 %start, i64 %end) {
entry:
  br label %next
next:
  %at = phi i64 [ %start, %entry ], [ %after, %next ]
  %q = inttoptr i64 %at to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %q
  %after = add i64 %at, 4
  %more = icmp ult i64 %after, %end
  br i1 %more, label %next, label %done
done:
  ret void
}

; CHECK-LABEL: @either(
; CHECK-NEXT: [[GENERIC:%.*]] = addrspacecast ptr addrspace(1) %p to ptr
; CHECK-NEXT: [[CHOSEN:%.*]] = select i1 %c, ptr [[GENERIC]], ptr %g
; CHECK-NEXT: store i8 0, ptr [[CHOSEN]]
define void @either(ptr addrspace(1) %p, ptr %g, i1 %c) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  %b = ptrtoint ptr %g to i64
  %chosen = select i1 %c, i64 %a, i64 %b
  %q = inttoptr i64 %chosen to ptr
  store i8 0, ptr %q
  ret void
}

; Each of these offsets may be the distance to another object.
; CHECK-LABEL: @may_leave(
; CHECK-NOT: getelementptr
; CHECK: ret void
define void @may_leave(ptr addrspace(1) %p, ptr addrspace(1) %other, i64 %given, i32 %half, i1 %c) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  %scaled = shl i64 %given, 2
  %a1 = add i64 %a, %scaled
  %p1 = inttoptr i64 %a1 to ptr addrspace(1)
  %loaded = load i64, ptr addrspace(1) %p1

  %a2 = add i64 %a, %loaded
  %p2 = inttoptr i64 %a2 to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %p2

  %b = ptrtoint ptr addrspace(1) %other to i64
  %distance = sub i64 %b, %a
  %short = trunc i64 %distance to i32
  %long = sext i32 %short to i64
  %a3 = add i64 %a, %long
  %p3 = inttoptr i64 %a3 to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %p3

  %low = zext i32 %half to i64
  %high = shl i64 %low, 32
  %a4 = add i64 %a, %high
  %p4 = inttoptr i64 %a4 to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %p4

  %chosen = select i1 %c, i64 %a, i64 %given
  %a5 = add i64 %chosen, 4
  %p5 = inttoptr i64 %a5 to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %p5
  ret void
}

; CHECK-LABEL: @or_as_add(
; CHECK: getelementptr i8, ptr addrspace(5) %frame, i64 4
; CHECK-NOT: getelementptr
; CHECK: inttoptr i64 %may_overlap
define void @or_as_add() {
  %frame = alloca [16 x i8], align 8, addrspace(5)
  %a = ptrtoint ptr addrspace(5) %frame to i64
  %disjoint = or i64 %a, 4
  %p = inttoptr i64 %disjoint to ptr addrspace(5)
  store i8 0, ptr addrspace(5) %p
  %may_overlap = or i64 %a, 8
  %q = inttoptr i64 %may_overlap to ptr addrspace(5)
  store i8 0, ptr addrspace(5) %q
  ret void
}

; CHECK-LABEL: @local_in_32_bits(
; CHECK: [[AT:%.*]] = getelementptr i8, ptr addrspace(5) %frame, i32 %i
; CHECK-NEXT: store i8 0, ptr addrspace(5) [[AT]]
define void @local_in_32_bits(i32 %i) {
  %frame = alloca [16 x i8], addrspace(5)
  %a = ptrtoint ptr addrspace(5) %frame to i32
  %b = add i32 %a, %i
  %wide = zext i32 %b to i64
  %p = inttoptr i64 %wide to ptr addrspace(5)
  store i8 0, ptr addrspace(5) %p
  ret void
}

;--- kept.ll
define void @f(ptr addrspace(1) %out) {
  %frame = alloca i32, addrspace(5)
  %short = ptrtoint ptr addrspace(5) %frame to i32
  %wide = zext i32 %short to i64
  store i64 %wide, ptr addrspace(1) %out
  ret void
}

;--- lost.ll
; LOST: a linkable module cannot keep this local address in 32 bits
define void @f(i32 %address) {
  %wide = zext i32 %address to i64
  %p = inttoptr i64 %wide to ptr addrspace(5)
  store i8 0, ptr addrspace(5) %p
  ret void
}
