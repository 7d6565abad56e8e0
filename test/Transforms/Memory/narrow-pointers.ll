; RUN: %opt -passes=ptx2spv-narrow-pointers -S %s | FileCheck %s
; RUN: %opt -passes='ptx2spv-narrow-pointers<linkable>' -S %s | FileCheck %s --check-prefix=LINKABLE

; CHECK-LABEL: @loop(
; CHECK-NOT: addrspacecast
; CHECK: %at = phi ptr addrspace(3) [ %p, %entry ], [ %after, %next ]
; CHECK-NEXT: call void @llvm.memset.p3.i64(ptr addrspace(3) %at,
; CHECK: icmp ne ptr addrspace(3) %after, %end
define ptx_kernel void @loop(ptr addrspace(3) %p) {
entry:
  %start = addrspacecast ptr addrspace(3) %p to ptr
  %end = getelementptr i8, ptr %start, i64 64
  br label %next
next:
  %at = phi ptr [ %start, %entry ], [ %after, %next ]
  call void @llvm.memset.p0.i64(ptr %at, i8 0, i64 4, i1 false)
  %after = getelementptr i8, ptr %at, i64 4
  %more = icmp ne ptr %after, %end
  br i1 %more, label %next, label %done
done:
  ret void
}

; CHECK-LABEL: @stays_generic(
; CHECK: %mixed = select i1 %c, ptr %s, ptr %g
; CHECK: %shared_or_null = select i1 %c, ptr %s, ptr null
; CHECK: %global_or_null = select i1 %c, ptr addrspace(1) %global, ptr addrspace(1) null
; CHECK: %escapes = getelementptr i8, ptr addrspace(3) %shared, i64 4
; CHECK-NEXT: [[WIDE:%.*]] = addrspacecast ptr addrspace(3) %escapes to ptr
; CHECK-NEXT: store ptr [[WIDE]], ptr addrspace(3) %escapes
define ptx_kernel void @stays_generic(ptr addrspace(3) %shared, ptr addrspace(1) %global, i1 %c) {
  %s = addrspacecast ptr addrspace(3) %shared to ptr
  %g = addrspacecast ptr addrspace(1) %global to ptr
  %mixed = select i1 %c, ptr %s, ptr %g
  store i8 0, ptr %mixed
  %shared_or_null = select i1 %c, ptr %s, ptr null
  store i8 0, ptr %shared_or_null
  %global_or_null = select i1 %c, ptr %g, ptr null
  store i8 0, ptr %global_or_null
  %escapes = getelementptr i8, ptr %s, i64 4
  store ptr %escapes, ptr %escapes
  ret void
}

; CHECK: define void @inner(ptr addrspace(3) %always, ptr addrspace(1) %sometimes)
; CHECK-NEXT: store i8 0, ptr addrspace(3) %always
; CHECK-NEXT: store i8 0, ptr addrspace(1) %sometimes
; LINKABLE: define void @inner(ptr %always, ptr %sometimes)
define void @inner(ptr %always, ptr %sometimes) {
  store i8 0, ptr %always
  store i8 0, ptr %sometimes
  ret void
}

; CHECK: define internal void @outer(ptr addrspace(3) %s, ptr addrspace(1) %g)
; CHECK-NEXT: call void @inner.{{[0-9]+}}(ptr addrspace(3) %s, ptr addrspace(3) %s)
; CHECK-NEXT: call void @inner(ptr addrspace(3) %s, ptr addrspace(1) %g)
; LINKABLE: define internal void @outer(ptr addrspace(3) %s, ptr addrspace(1) %g)
define internal void @outer(ptr %s, ptr %g) {
  call void @inner(ptr %s, ptr %s)
  call void @inner(ptr %s, ptr %g)
  ret void
}

; CHECK-LABEL: @calls(
; CHECK-NEXT: call void @outer(ptr addrspace(3) %shared, ptr addrspace(1) %global)
define ptx_kernel void @calls(ptr addrspace(3) %shared, ptr addrspace(1) %global) {
  %s = addrspacecast ptr addrspace(3) %shared to ptr
  %g = addrspacecast ptr addrspace(1) %global to ptr
  call void @outer(ptr %s, ptr %g)
  ret void
}

; CHECK-LABEL: @unknown_global(
; CHECK-NEXT: [[P:%.*]] = inttoptr i64 %address to ptr addrspace(1)
; CHECK-NEXT: store i8 0, ptr addrspace(1) [[P]]
define ptx_kernel void @unknown_global(i64 %address) {
  %g = inttoptr i64 %address to ptr
  %p = addrspacecast ptr %g to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %p
  ret void
}
