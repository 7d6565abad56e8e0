; An atomic with no scope has the one that llc gives it, however often a module is admitted.
; RUN: %opt -passes=ptx2spv-admit -S %s | FileCheck %s --check-prefix=NAMES
; RUN: %opt -passes=ptx2spv-admit -S %s | %opt -passes=ptx2spv-admit -S | FileCheck %s --check-prefix=NAMES
; NAMES:      fence seq_cst
; NAMES-NEXT: fence acq_rel
; NAMES-NEXT: fence syncscope("device") acq_rel
; NAMES-NEXT: fence syncscope("block") release
; NAMES-NEXT: atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
; NAMES-NEXT: atomicrmw or ptr %p, i32 1 monotonic

; SPIR-V's scopes: 0 all devices, 1 device, 2 work-group.
; RUN: %opt -passes=ptx2spv-admit,ptx2spv-lower -S %s | FileCheck %s
; RUN: %opt -passes=ptx2spv-admit -S %s | ptx2spv - --emit=llvm | FileCheck %s
; RUN: %opt -passes=ptx2spv-admit -S %s | ptx2spv - --emit=nvvm | ptx2spv - --emit=llvm | FileCheck %s
; CHECK:      MemoryBarrier{{.*}}(i32 0,
; CHECK-NEXT: MemoryBarrier{{.*}}(i32 0,
; CHECK-NEXT: MemoryBarrier{{.*}}(i32 1,
; CHECK-NEXT: MemoryBarrier{{.*}}(i32 2,
; CHECK:      AtomicIAdd{{.*}}%p, i32 1,
; CHECK:      AtomicOr{{.*}}%p, i32 0,
; CHECK:      AtomicLoad{{.*}}%p, i32 0,
; CHECK:      AtomicStore{{.*}}%p, i32 2,

; RUN: ptx2spv %s --emit=llvm | FileCheck %s --check-prefix=EXCHANGE %if llvm-from-22 %{ -DSCOPE=0 %} %else %{ -DSCOPE=1 %}
; EXCHANGE: AtomicCompareExchange{{.*}}%p, i32 [[SCOPE]],

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p) {
  fence syncscope("sys") seq_cst
  fence acq_rel
  fence syncscope("device") acq_rel
  fence syncscope("block") release
  atomicrmw add ptr %p, i32 1 monotonic
  atomicrmw or ptr %p, i32 1 syncscope("sys") monotonic
  %x = load atomic i32, ptr %p acquire, align 4
  store atomic i32 %x, ptr %p syncscope("cluster") release, align 4
  cmpxchg ptr %p, i32 1, i32 2 monotonic monotonic
  ret void
}
