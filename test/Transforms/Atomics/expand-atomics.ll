; RUN: split-file %s %t
; RUN: %opt -passes=ptx2spv-expand-atomics -S %t/good.ll | FileCheck %s --check-prefixes=CHECK,LOOP
; RUN: %opt -passes='ptx2spv-expand-atomics<float-atomics>' -S %t/good.ll | FileCheck %s --check-prefixes=CHECK,NATIVE
; RUN: not %opt -passes=ptx2spv-expand-atomics -disable-output %t/system.ll 2>&1 | FileCheck %s --check-prefix=SYSTEM
; RUN: not %opt -passes=ptx2spv-expand-atomics -disable-output %t/vector.ll 2>&1 | FileCheck %s --check-prefix=VECTOR

;--- good.ll
; CHECK-LABEL: @wrapping(
; CHECK-NEXT: load atomic i32, ptr %p syncscope("block") monotonic
; CHECK: cmpxchg ptr %p, {{.*}} syncscope("block") acq_rel monotonic, align 4, !ptx2spv.retry
define i32 @wrapping(ptr %p) {
  %old = atomicrmw uinc_wrap ptr %p, i32 9 syncscope("block") acq_rel
  ret i32 %old
}

; A narrow load needs no loop.
; CHECK-LABEL: @narrow(
; CHECK: [[WORD:%.*]] = getelementptr i8, ptr %p
; CHECK: load atomic i32, ptr [[WORD]] acquire
; CHECK-NOT: cmpxchg
; CHECK: ret i8
define i8 @narrow(ptr %p) {
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
}

; CHECK-LABEL: @doubles(
; LOOP: cmpxchg ptr %p, i64
; NATIVE-NEXT: atomicrmw fadd ptr %p, double %v
; NATIVE-NEXT: ret void
define void @doubles(ptr %p, double %v) {
  atomicrmw fadd ptr %p, double %v monotonic
  ret void
}

; Only a tiny operand, or a sum that may be NaN, needs the loop.
; CHECK-LABEL: @floats(
; NATIVE: sub i32 {{%.*}}, 226492416
; NATIVE: fcmp ord
; NATIVE: atomicrmw fadd ptr addrspace(1) %p, float %v
; LOOP-NOT: atomicrmw
; CHECK: add.rn.ftz.f32
define void @floats(ptr addrspace(1) %p, float %v) {
  atomicrmw fadd ptr addrspace(1) %p, float %v monotonic
  ret void
}

;--- system.ll
; SYSTEM: 128-bit atomics at system scope are not supported
define void @f(ptr %p) {
  atomicrmw xchg ptr %p, i128 1 monotonic
  ret void
}

;--- vector.ll
; VECTOR: an atomic operation on this type is not supported
define void @f(ptr %p) {
  atomicrmw fadd ptr %p, <2 x float> zeroinitializer monotonic
  ret void
}
