; RUN: not ptx2spv %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: error: in inline PTX: {{.*}}'addd'{{.*}} (in kernel 'typo')
define ptx_kernel void @typo() {
  %r = call i32 asm sideeffect "addd.u32 $0, 1, 2;", "=r"()
  ret void
}

; CHECK-DAG: error: the asm constraint 'n' is not supported for this operand (in kernel 'variable')
define ptx_kernel void @variable(i32 %n) {
  call void asm sideeffect "bar.sync $0;", "n"(i32 %n)
  ret void
}

; CHECK-DAG: error: a '$' in the asm names none of its operands (in kernel 'missing')
define ptx_kernel void @missing() {
  call void asm sideeffect "bar.sync $3;", ""()
  ret void
}

; CHECK-DAG: error: in inline PTX: {{.*}} branches between asm statements are not supported (in kernel 'across')
define ptx_kernel void @across() {
  call void asm sideeffect "bra THERE;", ""()
  call void asm sideeffect "bar.sync 0; THERE:", ""()
  ret void
}

; CHECK-DAG: error: inline PTX must stay within its function's body (in kernel 'escape')
define ptx_kernel void @escape() {
  call void asm sideeffect "} .func other() {", ""()
  ret void
}

; CHECK-DAG: error: in inline PTX: 'ret' is valid PTX, but returns from a device function's inline PTX are not supported (in kernel 'caller')
define internal i32 @early() noinline {
  call void asm sideeffect "ret;", ""()
  ret i32 1
}
define ptx_kernel void @caller() {
  %r = call i32 @early()
  ret void
}

; Looking like one of our own calls spares it no check.
; CHECK-DAG: error: in inline PTX: 'fma.rz.f32' takes 4 operands{{.*}} (in kernel 'forged')
define ptx_kernel void @forged() {
  %r = call i64 asm sideeffect "fma.rz.f32 $0;", "=l"() "ptx-call"
  ret void
}
