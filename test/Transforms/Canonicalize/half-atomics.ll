; An atomic addition of halves keeps its order and its scope.
; RUN: %opt -passes=ptx2spv-halves -S %s | FileCheck %s

; CHECK: asm {{.*}}"atom.relaxed.gpu.add.noftz.f16
; CHECK: asm {{.*}}"atom.acq_rel.sys.add.noftz.bf16
; CHECK: asm {{.*}}"atom.relaxed.cta.add.noftz.f16x2
define void @f(ptr %p, half %h, bfloat %b, <2 x half> %pair) {
  atomicrmw fadd ptr %p, half %h syncscope("device") monotonic
  atomicrmw fadd ptr %p, bfloat %b seq_cst
  atomicrmw fadd ptr %p, <2 x half> %pair syncscope("block") monotonic
  ret void
}
