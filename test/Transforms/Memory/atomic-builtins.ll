; RUN: split-file %s %t
; RUN: %opt -passes=ptx2spv-atomic-builtins -S %t/good.ll | FileCheck %s
; RUN: not %opt -passes=ptx2spv-atomic-builtins -disable-output %t/narrow.ll 2>&1 | FileCheck %s --check-prefix=NARROW

;--- good.ll
; Scopes: 0 all devices, 1 device, 2 work-group. Semantics: 768 for both kinds of
; memory, plus 2 to acquire, 4 to release, 8 for both, 16 for a total order.
define i1 @f(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr %private) {
  ; CHECK: AtomicUMax{{.*}}(ptr addrspace(1) %global, i32 1, i32 0, i64 5)
  atomicrmw umax ptr addrspace(1) %global, i64 5 syncscope("device") monotonic
  ; CHECK: AtomicIAdd{{.*}}(ptr addrspace(3) %local, i32 2, i32 776, i32 5)
  atomicrmw add ptr addrspace(3) %local, i32 5 acq_rel
  ; CHECK: AtomicLoad{{.*}}(ptr addrspace(1) %global, i32 0, i32 770)
  load atomic i32, ptr addrspace(1) %global acquire, align 4
  ; CHECK: AtomicStore{{.*}}(ptr addrspace(1) %global, i32 2, i32 772, i32 5)
  store atomic i32 5, ptr addrspace(1) %global syncscope("block") release, align 4
  ; CHECK: MemoryBarrier{{.*}}(i32 1, i32 784)
  fence syncscope("device") seq_cst
  ; CHECK: store i32 5, ptr %private
  store atomic i32 5, ptr %private release, align 4
  ; CHECK: [[OLD:%.*]] = {{.*}}AtomicCompareExchange{{.*}}(ptr addrspace(1) %global, i32 1, i32 776, i32 770, i32 6, i32 5)
  ; CHECK-NEXT: [[SWAPPED:%.*]] = icmp eq i32 [[OLD]], 5
  ; CHECK-NEXT: ret i1 [[SWAPPED]]
  %pair = cmpxchg ptr addrspace(1) %global, i32 5, i32 6 syncscope("device") release acquire
  %swapped = extractvalue { i32, i1 } %pair, 1
  ret i1 %swapped
}

;--- narrow.ll
; NARROW: SPIR-V has no such atomic operation
define void @f(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i16 1 monotonic
  ret void
}
